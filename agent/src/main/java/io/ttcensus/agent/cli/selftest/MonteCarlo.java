package io.ttcensus.agent.cli.selftest;

import java.util.SplittableRandom;

/** Estimates π from how many random points of a square fall in its quarter circle. */
final class MonteCarlo implements Problem {
    private final int samples;
    private final double[] estimate = new double[1];

    MonteCarlo(int tiles) {
        samples = tiles * TILE_SIZE;
    }

    @Override
    public void solve() {
        SplittableRandom random = new SplittableRandom(3);
        long inside = 0;
        for (int i = 0; i < samples; i++) {
            double x = random.nextDouble();
            double y = random.nextDouble();
            // Branch-free, since at small sizes the branch predictor would memorise the sequence.
            inside += 1 - (int) (x * x + y * y);
        }
        estimate[0] = 4.0 * (double) inside / samples;
    }

    @Override
    public double flops() {
        return 4.0 * samples;
    }

    @Override
    public double[] result() {
        return estimate;
    }

    /** Within four standard deviations. */
    @Override
    public boolean isRight() {
        return Math.abs(estimate[0] - Math.PI) < 4 * Math.sqrt(Math.PI * (4 - Math.PI) / samples);
    }
}
