package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Architecture;
import java.util.Arrays;

/** A chip's cycle counter, which wraps every few hours. The profiler's difference across a wrap is too low by a whole turn. */
final class CycleCounter {
    private static final double TURN = 0x1p44;
    /** A turn takes over an hour at any clock speed, so nothing else gives so negative a time. */
    private static final double WRAPPED_BELOW_NANOS = -3600e9;
    /** At the wrong clock speed the result would be off by far more than this. */
    private static final double MAX_NANOS = 60e9;

    private CycleCounter() {}

    /** The true time, at whichever architecture's clock speed gives a plausible one. Otherwise {@code nanos} itself. */
    static double unwrapped(double nanos) {
        return nanos >= WRAPPED_BELOW_NANOS
                ? nanos
                : Arrays.stream(Architecture.values())
                        .mapToDouble(chip -> Math.rint(nanos + TURN / chip.clockGigahertz))
                        .filter(time -> Math.abs(time) < MAX_NANOS)
                        .findFirst()
                        .orElse(nanos);
    }

    /** Likewise, but NaN for a wrap at an unusual clock speed. */
    static double unwrappedGap(double nanos) {
        double gap = unwrapped(nanos);
        return gap < WRAPPED_BELOW_NANOS ? Double.NaN : gap;
    }

    static double between(double earlierCycle, double laterCycle) {
        double cycles = laterCycle - earlierCycle;
        return cycles < -TURN / 2 ? cycles + TURN : cycles;
    }
}
