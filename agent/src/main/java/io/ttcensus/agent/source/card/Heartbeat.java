package io.ttcensus.agent.source.card;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** Follows the firmware's heartbeat, the only sign that its other readings are still being updated. */
final class Heartbeat {
    private static final Duration STOPPED_AFTER = Duration.ofSeconds(10);

    private OptionalLong last = OptionalLong.empty();
    private long changedNanos;
    private Optional<Duration> age = Optional.empty();
    private boolean fell;

    void observe(OptionalLong value, long nowNanos) {
        boolean comparable = value.isPresent() && last.isPresent();
        fell = comparable && value.getAsLong() < last.getAsLong();
        if (!value.equals(last)) {
            changedNanos = nowNanos;
        }
        age = comparable ? Optional.of(Duration.ofNanos(nowNanos - changedNanos)) : Optional.empty();
        last = value;
    }

    /** How long the heartbeat has been unchanged. Empty until there are two readings in a row. */
    Optional<Duration> age() {
        return age;
    }

    boolean stopped() {
        return age.isPresent() && age.get().compareTo(STOPPED_AFTER) >= 0;
    }

    /** Whether the latest reading was below the one before, as after a restart of the firmware. */
    boolean fell() {
        return fell;
    }
}
