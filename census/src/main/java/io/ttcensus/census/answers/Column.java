package io.ttcensus.census.answers;

import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.Pace;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;

/** The figures that a table can show for a tally. Each view chooses its columns from these. */
public enum Column {
    OPS("ops", "ops", Unit.COUNT, (tally, _) -> known(tally.ops())),
    TIME("time", "seconds", Unit.TIME, (tally, _) -> known(tally.time().seconds())),
    MEAN(
            "mean",
            "mean_seconds",
            Unit.TIME,
            (tally, _) -> tally.ops() == 0 ? Optional.empty() : known(tally.meanSeconds())),
    DEVIATION("deviation", "deviation_seconds", Unit.TIME, (tally, _) -> known(tally.deviationSeconds())),
    OPS_PER_TOKEN(
            "ops/token",
            "ops_per_token",
            Unit.NUMBER,
            (tally, basis) -> known(basis.pace.perToken((double) tally.plainOps()))),
    TIME_PER_TOKEN(
            "time/token", "seconds_per_token", Unit.TIME, (tally, basis) -> known(basis.pace.secondsPerToken(tally))),
    OPS_PER_STEP(
            "ops/step",
            "ops_per_step",
            Unit.NUMBER,
            (tally, basis) -> known(basis.pace.perStep((double) tally.plainOps()))),

    SHARE(
            "share",
            "share",
            Unit.PERCENT,
            (tally, basis) ->
                    basis.whole.isZero() ? Optional.empty() : known(tally.time().seconds() / basis.whole.seconds())),
    REPLAYS("replays", "recovered_ops", Unit.COUNT, (tally, _) -> known(tally.recoveredOps())),
    RECOVERY(
            "recovery",
            "recovered_seconds",
            Unit.TIME,
            (tally, _) -> known(tally.recoveredTime().seconds())),
    REARMS("re-arms", "rearms", Unit.COUNT, (tally, _) -> known(tally.rearms())),
    FAILED("failed", "failed_ops", Unit.COUNT, (tally, _) -> known(tally.failedOps())),
    FAILED_TIME(
            "failed time",
            "failed_seconds",
            Unit.TIME,
            (tally, _) -> known(tally.failedTime().seconds())),
    WARM_UP_OPS("first calls", "warm_up_ops", Unit.COUNT, (tally, _) -> known(tally.warmUpOps())),
    WARM_UP_TIME(
            "warm-up",
            "warm_up_seconds",
            Unit.TIME,
            (tally, _) -> known(tally.warmUpTime().seconds())),
    UNTIMED("untimed", "untimed_ops", Unit.COUNT, (tally, _) -> known(tally.untimedOps()));

    /** The denominators of the figures: the tokens and steps, and the total clean time for shares. */
    public record Basis(Pace pace, Elapsed whole) {}

    private enum Unit {
        COUNT,
        NUMBER,
        TIME,
        PERCENT
    }

    public final String title;
    public final String csvName;
    private final Unit unit;

    @SuppressWarnings("ImmutableEnumChecker")
    private final BiFunction<Tally, Basis, Optional<Number>> figure;

    Column(String title, String csvName, Unit unit, BiFunction<Tally, Basis, Optional<Number>> figure) {
        this.title = title;
        this.csvName = csvName;
        this.unit = unit;
        this.figure = figure;
    }

    public Optional<Number> of(Tally tally, Basis basis) {
        return figure.apply(tally, basis);
    }

    /** The formatted figure, or a dash where it is not known. */
    public String text(Tally tally, Basis basis) {
        return of(tally, basis)
                .map(number -> switch (unit) {
                    case COUNT -> Units.count(number.longValue());
                    case NUMBER -> Units.number(number.doubleValue());
                    case TIME -> Units.time(number.doubleValue());
                    case PERCENT -> Units.percent(number.doubleValue());
                })
                .orElse("-");
    }

    private static Optional<Number> known(Number number) {
        return Optional.of(number);
    }

    private static Optional<Number> known(OptionalDouble number) {
        return number.isPresent() ? known(number.getAsDouble()) : Optional.empty();
    }
}
