package io.ttcensus.census.compare;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One workload against its baseline, over the rows that both have.
 *
 * <p>A family's mean weighs those rows by the baseline's op counts on both sides, so that a changed mix of shapes is not
 * taken for a slowdown. With several new runs, each row counts by its best.
 */
public record Diff(String workload, List<Change> families, List<Change> rows, List<Key> added, List<Key> missing) {
    private static final MathContext PRECISION = MathContext.DECIMAL128;

    /** A row that both sides have, with the new side's best mean and best rates. */
    private record Shared(
            Key key, Tally base, Optional<BigDecimal> newMean, BigDecimal newRate, BigDecimal newFailureRate) {
        boolean isMeasured() {
            return base.ops() > 0 && newMean.isPresent();
        }
    }

    public static Diff of(Workload base, List<Workload> runs, Gate gate) {
        Map<Key, List<Tally>> after = new LinkedHashMap<>();
        runs.forEach(run -> unbatched(run)
                .forEach((key, tally) ->
                        after.computeIfAbsent(key, _ -> new ArrayList<>()).add(tally)));
        Map<Key, Tally> before = unbatched(base);
        Map<String, List<Shared>> shared = new LinkedHashMap<>();
        before.forEach((key, tally) -> {
            if (after.containsKey(key)) {
                shared.computeIfAbsent(key.family(), _ -> new ArrayList<>()).add(best(key, tally, after.get(key)));
            }
        });
        return new Diff(
                base.name(),
                shared.values().stream()
                        .map(rows -> change(Optional.empty(), rows, gate))
                        .toList(),
                shared.values().stream()
                        .flatMap(List::stream)
                        .map(row -> change(Optional.of(row.key()), List.of(row), gate))
                        .toList(),
                after.keySet().stream().filter(key -> !before.containsKey(key)).toList(),
                before.keySet().stream().filter(key -> !after.containsKey(key)).toList());
    }

    /** Families first, then rows. */
    public List<Change> changes() {
        return Stream.concat(families.stream(), rows.stream()).toList();
    }

    public boolean hasRegression() {
        return changes().stream().anyMatch(Change::isRegression);
    }

    public List<String> regressedFamilies() {
        return changes().stream()
                .filter(Change::isRegression)
                .map(Change::family)
                .distinct()
                .toList();
    }

    /** Whether a pass would mean anything. */
    public boolean comparedAnything() {
        return hasRegression() || rows.stream().anyMatch(row -> row.means().isPresent());
    }

    private static Map<Key, Tally> unbatched(Workload workload) {
        Map<Key, Tally> rows = new LinkedHashMap<>();
        workload.rows().stream()
                .filter(row -> !row.devices().isEmpty())
                .forEach(row -> rows.put(row.key(), row.atDepth(1)));
        return rows;
    }

    private static Shared best(Key key, Tally base, List<Tally> runs) {
        return new Shared(
                key,
                base,
                runs.stream().filter(run -> run.ops() > 0).map(Diff::mean).min(Comparator.naturalOrder()),
                runs.stream()
                        .map(Diff::replayRate)
                        .min(Comparator.naturalOrder())
                        .orElseThrow(),
                runs.stream()
                        .map(Diff::failureRate)
                        .min(Comparator.naturalOrder())
                        .orElseThrow());
    }

    private static Change change(Optional<Key> key, List<Shared> rows, Gate gate) {
        BigDecimal baseRate = weighted(rows, row -> attempts(row.base()), row -> replayRate(row.base()));
        BigDecimal newRate = weighted(rows, row -> attempts(row.base()), Shared::newRate);
        List<Shared> measured = rows.stream().filter(Shared::isMeasured).toList();
        Optional<Change.Means> means = Optional.empty();
        Gate.Outcome outcome = Gate.Outcome.UNMEASURED;
        if (!measured.isEmpty()) {
            BigDecimal baseMean =
                    weighted(measured, row -> BigDecimal.valueOf(row.base().ops()), row -> mean(row.base()));
            BigDecimal newMean = weighted(
                    measured,
                    row -> BigDecimal.valueOf(row.base().ops()),
                    row -> row.newMean().orElseThrow());
            means = Optional.of(new Change.Means(baseMean.doubleValue(), newMean.doubleValue()));
            outcome = gate.judge(baseMean, newMean);
        }
        return new Change(
                rows.getFirst().key().family(),
                key,
                means,
                outcome,
                baseRate.doubleValue(),
                newRate.doubleValue(),
                newRate.compareTo(baseRate) > 0,
                rows.stream().anyMatch(row -> row.newFailureRate().compareTo(failureRate(row.base())) > 0));
    }

    private static BigDecimal weighted(
            List<Shared> rows, Function<Shared, BigDecimal> weight, Function<Shared, BigDecimal> value) {
        BigDecimal sum = rows.stream()
                .map(row -> weight.apply(row).multiply(value.apply(row)))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        return sum.divide(rows.stream().map(weight).reduce(BigDecimal.ZERO, BigDecimal::add), PRECISION);
    }

    private static BigDecimal mean(Tally tally) {
        return tally.time().exactSeconds().divide(BigDecimal.valueOf(tally.ops()), PRECISION);
    }

    private static BigDecimal attempts(Tally tally) {
        return BigDecimal.valueOf(tally.allOps());
    }

    private static BigDecimal failureRate(Tally tally) {
        return BigDecimal.valueOf(tally.failedOps()).divide(attempts(tally), PRECISION);
    }

    private static BigDecimal replayRate(Tally tally) {
        return BigDecimal.valueOf(tally.uncleanOps()).divide(attempts(tally), PRECISION);
    }
}
