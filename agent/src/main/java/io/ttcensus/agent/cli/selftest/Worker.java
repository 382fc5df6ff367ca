package io.ttcensus.agent.cli.selftest;

import io.ttcensus.agent.io.Json;
import io.ttcensus.probe.Descriptor;
import io.ttcensus.probe.Probe;
import io.ttcensus.probe.Span;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** Runs the kernels through the probe. It is a separate process, since the probe reads its environment only once. */
public final class Worker {
    static final String WORKLOAD = "selftest";
    private static final int EMPTY_BRACKETS = 50_000;
    private static final int EMPTY_ROUNDS = 15;

    private Worker() {}

    record Output(double bracketNanos, List<Trial> trials) {}

    /** The argument is the minimum nanoseconds to spend on each width. It prints its measurements as JSON. */
    public static void main(String[] arguments) {
        long minNanos = Long.parseLong(arguments[0]);
        List<Trial> trials = new ArrayList<>();
        for (Kernel kernel : Kernel.values()) {
            // Keep the JIT warm-up out of the fits.
            Probe.setWorkload("warm-up", null);
            kernel.widths.forEach(tiles -> run(kernel, tiles, minNanos / 2));
            Probe.setWorkload(WORKLOAD, null);
            kernel.widths.forEach(tiles -> trials.add(run(kernel, tiles, minNanos)));
        }
        Probe.setWorkload("overhead", null);
        double bracketNanos = minNanos == 0 ? 0 : bracketNanos();
        System.out.print(Json.write(new Output(bracketNanos, trials), false));
        System.out.flush();
    }

    /** Doubles the cycles until they have taken long enough. */
    private static Trial run(Kernel kernel, int tiles, long minNanos) {
        Problem problem = kernel.at(tiles);
        Descriptor descriptor = Probe.descriptor(0, kernel.family(), "solve", tiles);
        long cycles = 0;
        long inside = 0;
        long outside = 0;
        do {
            for (long goal = Math.max(1, 2 * cycles); cycles < goal; cycles++) {
                problem.reset();
                long before = System.nanoTime();
                try (Span _ = descriptor.begin()) {
                    long start = System.nanoTime();
                    problem.solve();
                    inside += System.nanoTime() - start;
                }
                outside += System.nanoTime() - before;
            }
        } while (outside < minNanos);
        return new Trial(
                kernel,
                tiles,
                cycles,
                (long) problem.flops,
                inside,
                outside,
                problem.isRight(),
                digest(problem.result));
    }

    /** The median over several rounds, the first of which are not yet compiled. */
    private static double bracketNanos() {
        Descriptor descriptor = Probe.descriptor(0, "empty", "empty", 1);
        double[] rounds = new double[EMPTY_ROUNDS];
        for (int round = 0; round < EMPTY_ROUNDS; round++) {
            long start = System.nanoTime();
            for (int i = 0; i < EMPTY_BRACKETS; i++) {
                descriptor.begin().close();
            }
            rounds[round] = (double) (System.nanoTime() - start) / EMPTY_BRACKETS;
        }
        Arrays.sort(rounds);
        return rounds[EMPTY_ROUNDS / 2];
    }

    private static String digest(double[] values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Double.BYTES);
        bytes.asDoubleBuffer().put(values);
        return UUID.nameUUIDFromBytes(bytes.array()).toString();
    }
}
