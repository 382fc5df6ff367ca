package io.ttcensus.census.steps;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * Which of a profile's steps are slow, and which step each is compared with. The probe has the same rules in
 * {@code step_log.c} and {@code timelines.c}, and a property test holds the two together.
 */
public final class SlowRule {
    private static final int COMPARED_STEPS = 32;
    private static final int MIN_COMPARED_STEPS = 2;
    private static final int PROBE_WARM_UP_STEPS = 8;
    private static final double OVER_UPPER_QUARTILE = 1.5;

    private SlowRule() {}

    /**
     * The median of the steps before a slow one, and nothing for any other. Because a profile is short, an early step is
     * compared with later ones too. The first is warm-up.
     */
    public static OptionalLong typicalNanosIfSlow(long[] nanos, int index) {
        int from = Math.max(1, index - COMPARED_STEPS);
        long[] others = IntStream.range(from, Math.min(nanos.length, from + COMPARED_STEPS + 1))
                .filter(other -> other != index)
                .mapToLong(other -> nanos[other])
                .sorted()
                .toArray();
        return index > 0
                        && others.length >= MIN_COMPARED_STEPS
                        && (double) nanos[index] > OVER_UPPER_QUARTILE * (double) others[(3 * others.length - 1) / 4]
                ? OptionalLong.of(others[(others.length - 1) / 2])
                : OptionalLong.empty();
    }

    /**
     * The step that a probe would compare a slow one with. A step becomes the typical one when it is within 5% of the
     * median of those before it, or within 50% and no further from that median than the typical one so far.
     */
    public static OptionalInt typicalBefore(long[] nanos, int index) {
        if (index < PROBE_WARM_UP_STEPS) {
            return OptionalInt.empty();
        }
        // A step within 5% replaces any earlier one, so the search can start at the latest of those.
        int from = index - 1;
        while (from > 1 && Math.abs(nanos[from] - medianBefore(nanos, from)) > medianBefore(nanos, from) / 20) {
            from--;
        }
        int typical = -1;
        for (int step = from; step < index; step++) {
            long median = medianBefore(nanos, step);
            long off = Math.abs(nanos[step] - median);
            if (2 * off < median && (typical < 0 || off <= Math.abs(nanos[typical] - median))) {
                typical = step;
            }
        }
        return typical < 0 || nanos[typical] >= nanos[index] ? OptionalInt.empty() : OptionalInt.of(typical);
    }

    private static long medianBefore(long[] nanos, int index) {
        long[] before = Arrays.copyOfRange(nanos, Math.max(0, index - COMPARED_STEPS), index);
        Arrays.sort(before);
        return before[(before.length - 1) / 2];
    }
}
