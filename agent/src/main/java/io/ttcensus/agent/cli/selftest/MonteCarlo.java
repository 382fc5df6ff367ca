package io.ttcensus.agent.cli.selftest;

import java.util.SplittableRandom;

/** Estimates π from how many random points of a square fall in its quarter circle. */
final class MonteCarlo extends Problem {
    private final int samples;

    MonteCarlo(int samples) {
        super(1, 4.0 * samples);
        this.samples = samples;
    }

    @Override
    void solve() {
        SplittableRandom random = new SplittableRandom(3);
        long inside = 0;
        for (int i = 0; i < samples; i++) {
            double x = random.nextDouble();
            double y = random.nextDouble();
            // Branch-free, since at small sizes the branch predictor would memorise the sequence.
            inside += 1 - (int) (x * x + y * y);
        }
        result[0] = 4.0 * (double) inside / samples;
    }

    /** Within four standard deviations. */
    @Override
    boolean isRight() {
        return Math.abs(result[0] - Math.PI) < 4 * Math.sqrt(Math.PI * (4 - Math.PI) / samples);
    }
}
