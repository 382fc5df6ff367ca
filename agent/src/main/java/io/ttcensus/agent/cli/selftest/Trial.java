package io.ttcensus.agent.cli.selftest;

/**
 * One kernel at one width, as the worker saw it.
 *
 * @param insideNanos by {@link System#nanoTime()}, read just inside each bracket
 * @param outsideNanos and just outside it
 * @param digest of every bit of the result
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
