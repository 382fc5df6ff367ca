package io.ttcensus.agent.source.card;

import java.time.Duration;
import java.util.OptionalDouble;

/** Adds up a card's samples of power. Time without samples adds nothing. */
final class CoreEnergy {
    private static final long MAX_GAP_NANOS = Duration.ofSeconds(5).toNanos();

    private double joules;
    private OptionalDouble lastWatts = OptionalDouble.empty();
    private long lastNanos;

    /** The total so far, unless the power is unknown now. */
    OptionalDouble add(OptionalDouble watts, long nowNanos) {
        if (watts.isPresent() && lastWatts.isPresent() && nowNanos - lastNanos <= MAX_GAP_NANOS) {
            joules += (watts.getAsDouble() + lastWatts.getAsDouble()) / 2 * (double) (nowNanos - lastNanos) / 1e9;
        }
        lastWatts = watts;
        lastNanos = nowNanos;
        return watts.isPresent() ? OptionalDouble.of(joules) : watts;
    }
}
