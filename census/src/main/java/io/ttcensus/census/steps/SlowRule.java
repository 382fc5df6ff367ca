package io.ttcensus.census.steps;

import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Which of a profile's steps stand out. The probe's {@code history.c} is the same for live ones. */
public final class SlowRule {
    private static final int NEIGHBOURS = 32;
    private static final int FEWEST_NEIGHBOURS = 2;
    private static final double OVER_UPPER_QUARTILE = 1.5;

    private SlowRule() {}

    /**
     * The median of the steps before a slow one, and nothing for any other. An early step is set beside later ones too,
     * since a profile is short. The first is warm-up.
     */
    public static OptionalLong typicalNanosIfSlow(long[] nanos, int index) {
        int from = Math.max(1, index - NEIGHBOURS);
        long[] others = IntStream.range(from, Math.min(nanos.length, from + NEIGHBOURS + 1))
                .filter(other -> other != index)
                .mapToLong(other -> nanos[other])
                .sorted()
                .toArray();
        return index > 0
                        && others.length >= FEWEST_NEIGHBOURS
                        && (double) nanos[index] > OVER_UPPER_QUARTILE * (double) others[(3 * others.length - 1) / 4]
                ? OptionalLong.of(others[(others.length - 1) / 2])
                : OptionalLong.empty();
    }
}
