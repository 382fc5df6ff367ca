package io.ttcensus.agent.cli.selftest;

/**
 * One kernel at one width, as the worker saw it.
 *
 * @param insideNanos the time by {@link System#nanoTime()}, read just inside each bracket
 * @param outsideNanos the same, read just outside each bracket
 * @param digest a hash of every bit of the result
 */
record Trial(
        Kernel kernel,
        long tiles,
        long cycles,
        long flopsEach,
        long insideNanos,
        long outsideNanos,
        boolean right,
        String digest) {}
