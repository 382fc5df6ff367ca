package io.ttcensus.agent.cli.selftest;

import java.util.SplittableRandom;

/** One kernel at one size. Every cycle starts from the same input, so it must give the same result. */
abstract class Problem {
    final double[] result;
    final double flops;

    Problem(int resultLength, double flops) {
        this.result = new double[resultLength];
        this.flops = flops;
    }

    /** Restores the input. It is not timed. */
    void reset() {}

    abstract void solve();

    /** Checks the result by an independent method. */
    abstract boolean isRight();

    /** Pseudo-random values from −1 to 1, the same in every run. */
    static double[] noise(int count, long seed) {
        return new SplittableRandom(seed).doubles(count, -1, 1).toArray();
    }

    static boolean agree(double one, double other) {
        return Math.abs(one - other) <= 1e-8 * Math.max(1, Math.abs(other));
    }
}
