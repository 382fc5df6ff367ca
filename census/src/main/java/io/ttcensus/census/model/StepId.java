package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Units;
import java.time.Instant;
import java.util.Optional;

/** Which step: when it ended, in nanoseconds since 1970, or in a profile the number of its trace's run. */
public record StepId(boolean isRun, long value) implements Comparable<StepId> {
    public Optional<Instant> at() {
        return isRun ? Optional.empty() : Optional.of(Instant.EPOCH.plusNanos(value));
    }

    public Optional<Long> run() {
        return isRun ? Optional.of(value) : Optional.empty();
    }

    /** The form that is used in URLs. */
    public String code() {
        return (isRun ? "run-" : "at-") + value;
    }

    public String label() {
        return at().map(Units::moment).orElse("run " + value);
    }

    @Override
    public int compareTo(StepId other) {
        return Long.compare(value, other.value);
    }
}
