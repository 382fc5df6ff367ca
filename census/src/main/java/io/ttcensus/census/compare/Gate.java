package io.ttcensus.census.compare;

import io.ttcensus.census.model.time.Elapsed;
import java.math.BigDecimal;
import java.util.Locale;

/** A mean has changed when it moved by more than {@code threshold}, as a ratio, and also by more than the floor. */
public record Gate(BigDecimal threshold, Elapsed floor) {
    public enum Outcome {
        SLOWER,
        FASTER,
        UNCHANGED,
        /** One side has no clean descriptor. */
        UNMEASURED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    Outcome judge(BigDecimal baseSeconds, BigDecimal newSeconds) {
        BigDecimal change = newSeconds.subtract(baseSeconds);
        if (change.abs().compareTo(baseSeconds.multiply(threshold).max(floor.exactSeconds())) <= 0) {
            return Outcome.UNCHANGED;
        }
        return change.signum() > 0 ? Outcome.SLOWER : Outcome.FASTER;
    }
}
