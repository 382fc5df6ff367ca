package io.ttcensus.census.compare;

import io.ttcensus.census.model.text.Labelled;
import io.ttcensus.census.model.time.Elapsed;
import java.math.BigDecimal;
import java.util.Optional;

/** A time has changed when it moved by more than {@code threshold}, as a ratio, and also by more than the floor. */
public record Gate(BigDecimal threshold, Elapsed floor, Scope scope) {
    public static final Gate DEFAULT = new Gate(BigDecimal.valueOf(1, 1), Elapsed.ofNanos(1000), Scope.BOTH);

    /** Which regressions fail the check. */
    public enum Scope implements Labelled {
        ROWS,
        TOTAL,
        BOTH
    }

    public enum Outcome implements Labelled {
        SLOWER,
        FASTER,
        UNCHANGED,
        /** One side has no clean descriptor. */
        UNMEASURED
    }

    /** A time within the spread of several baselines has not changed. */
    Outcome judge(BigDecimal baseSeconds, BigDecimal newSeconds, Optional<Spread> spread) {
        BigDecimal change = newSeconds.subtract(baseSeconds);
        if (change.abs().compareTo(baseSeconds.multiply(threshold).max(floor.exactSeconds())) <= 0
                || spread.filter(range -> range.holds(newSeconds.doubleValue())).isPresent()) {
            return Outcome.UNCHANGED;
        }
        return change.signum() > 0 ? Outcome.SLOWER : Outcome.FASTER;
    }
}
