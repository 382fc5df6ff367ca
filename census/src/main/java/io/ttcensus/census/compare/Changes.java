package io.ttcensus.census.compare;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Rate;
import io.ttcensus.census.model.Tally;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * Compares means and rates. A row's or a family's mean weighs its parts by the baseline's counts on both sides, so that
 * a changed mix of shapes is no slowdown. With several new runs, each part's best mean is used.
 */
final class Changes {
    private static final MathContext PRECISION = MathContext.DECIMAL128;

    /** On the host's clock, one preempted descriptor can raise a mean a lot, but by only one standard error. */
    private static final double NOISE_ERRORS = 2;

    private final Run base;
    private final List<Run> bases;
    private final List<Run> runs;
    private final Gate gate;
    private final Map<Key, List<Measured>> measured = new HashMap<>();

    /** A part with clean ops on both sides: its pair with the best new run, and its mean in each baseline that has it. */
    private record Measured(Pair best, List<BigDecimal> baseMeans) {
        BigDecimal weight() {
            return BigDecimal.valueOf(best.before().total().ops());
        }
    }

    /** {@code base} is the one of {@code bases} that represents them. */
    Changes(Run base, List<Run> bases, List<Run> runs, Gate gate) {
        this.base = base;
        this.bases = bases;
        this.runs = runs;
        this.gate = gate;
    }

    Change ofFamily(List<Key> rows) {
        List<Measured> parts =
                rows.stream().flatMap(row -> measured(row).stream()).toList();
        return change(rows.getFirst().family(), Optional.empty(), Optional.empty(), parts, rows);
    }

    Change ofRow(Key row) {
        return change(row.family(), Optional.of(row), Optional.empty(), measured(row), List.of(row));
    }

    /** None where the row has fewer than two variants to compare. */
    List<Change> ofVariants(Key row) {
        List<Measured> parts = measured(row);
        return parts.size() < 2
                ? List.of()
                : parts.stream()
                        .map(part ->
                                change(row.family(), Optional.of(row), part.best.shapes(), List.of(part), List.of()))
                        .toList();
    }

    private List<Measured> measured(Key key) {
        return measured.computeIfAbsent(key, _ -> {
            Map<Optional<OpSpec>, List<BigDecimal>> baseMeans = new HashMap<>();
            bases.stream()
                    .flatMap(other -> Pair.of(key, base, other).stream())
                    .filter(Pair::isMeasured)
                    .forEach(pair -> baseMeans
                            .computeIfAbsent(pair.before().spec(), _ -> new ArrayList<>())
                            .add(mean(pair.after())));
            Map<Optional<OpSpec>, Pair> best = new LinkedHashMap<>();
            runs.stream()
                    .flatMap(run -> Pair.of(key, base, run).stream())
                    .filter(Pair::isMeasured)
                    .forEach(pair -> best.merge(
                            pair.before().spec(),
                            pair,
                            BinaryOperator.minBy(Comparator.comparing(each -> mean(each.after())))));
            List<BigDecimal> ofTheRow = bases.stream()
                    .map(other -> other.row(key))
                    .filter(row -> row.total().ops() > 0)
                    .map(Changes::mean)
                    .toList();
            return best.values().stream()
                    .map(pair -> new Measured(
                            pair, baseMeans.getOrDefault(pair.before().spec(), ofTheRow)))
                    .toList();
        });
    }

    private Change change(
            String family, Optional<Key> key, Optional<String> shapes, List<Measured> parts, List<Key> rows) {
        Optional<Change.Means> means = Optional.empty();
        Optional<Spread> spread = Optional.empty();
        Gate.Outcome outcome = Gate.Outcome.UNMEASURED;
        if (!parts.isEmpty()) {
            BigDecimal baseMean = weighted(parts, part -> mean(part.best.before()));
            BigDecimal newMean = weighted(parts, part -> mean(part.best.after()));
            means = Optional.of(new Change.Means(baseMean.doubleValue(), newMean.doubleValue()));
            spread = bases.size() < 2
                    ? spread
                    : Spread.of(DoubleStream.of(
                            weighted(parts, part -> Collections.min(part.baseMeans))
                                    .doubleValue(),
                            weighted(parts, part -> Collections.max(part.baseMeans))
                                    .doubleValue()));
            outcome = gate.judge(baseMean, newMean, spread);
            boolean isNoise = base.workload.clock() == Clock.HOST
                    && newMean.subtract(baseMean).doubleValue() < NOISE_ERRORS * standardError(parts);
            outcome = outcome == Gate.Outcome.SLOWER && isNoise ? Gate.Outcome.UNCHANGED : outcome;
        }
        String changed = parts.stream()
                .filter(_ -> key.isPresent())
                .flatMap(part -> part.best.whatChanged().stream())
                .distinct()
                .limit(2)
                .collect(Collectors.joining("; "));
        Rates unclean = rates(rows, Rate::ofUnclean);
        return new Change(
                family,
                key,
                shapes,
                Optional.of(changed).filter(text -> !text.isEmpty()),
                means,
                spread,
                outcome,
                unclean.before.share(),
                unclean.mixedAsBefore,
                unclean.rose(gate),
                rates(rows, Rate::ofFailures).rose(gate) || rows.stream().anyMatch(this::failsForTheFirstTime));
    }

    /** {@code mixedAsBefore} is the new rate with the baseline's mix of rows. */
    private record Rates(Rate before, Rate after, double mixedAsBefore) {
        boolean rose(Gate gate) {
            return after.roseFrom(before, gate.threshold().doubleValue())
                    && mixedAsBefore > before.share() * (1 + gate.threshold().doubleValue());
        }
    }

    private Rates rates(List<Key> rows, Function<Tally, Rate> rate) {
        Rate before = new Rate(0, 0);
        Rate after = before;
        double expected = 0;
        for (Key row : rows) {
            Rate was = rate.apply(Tally.sum(bases.stream().map(each -> each.tally(row))));
            Rate is = runs.stream()
                    .map(run -> rate.apply(run.tally(row)))
                    .filter(each -> each.among() > 0)
                    .min(Comparator.comparingDouble(Rate::share))
                    .orElseThrow();
            before = before.plus(was);
            after = after.plus(is);
            expected += was.among() * is.share();
        }
        return new Rates(before, after, before.among() == 0 ? after.share() : expected / before.among());
    }

    boolean failsForTheFirstTime(Key row) {
        return bases.stream().allMatch(each -> each.tally(row).failedOps() == 0)
                && runs.stream().allMatch(run -> run.tally(row).failedOps() > 0);
    }

    private static BigDecimal weighted(List<Measured> parts, Function<Measured, BigDecimal> value) {
        BigDecimal sum = parts.stream()
                .map(part -> part.weight().multiply(value.apply(part)))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        return sum.divide(parts.stream().map(Measured::weight).reduce(BigDecimal.ZERO, BigDecimal::add), PRECISION);
    }

    private static BigDecimal mean(Run.Part part) {
        Tally tally = part.total();
        return tally.time().exactSeconds().divide(BigDecimal.valueOf(tally.ops()), PRECISION);
    }

    /** The standard error of the new mean. */
    private static double standardError(List<Measured> parts) {
        double squares = 0;
        double weights = 0;
        for (Measured part : parts) {
            Tally tally = part.best.after().total();
            squares += Math.pow(
                            part.weight().doubleValue()
                                    * tally.deviationSeconds().orElse(0),
                            2)
                    / (double) tally.ops();
            weights += part.weight().doubleValue();
        }
        return Math.sqrt(squares) / weights;
    }
}
