package io.ttcensus.census.compare;

import io.ttcensus.census.model.Key;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One workload against its baselines, which are represented by the one with the median total.
 *
 * @param total of the best new run
 * @param spread of the baselines' totals
 * @param variants only for the rows of which both sides share several variants
 * @param comparedShare of the new runs' time in ops, the part whose means or rates were compared; the least, with several
 */
public record Diff(
        String workload,
        Gate gate,
        Optional<Total> total,
        Optional<Spread> spread,
        List<Change> families,
        List<Change> rows,
        List<Change> variants,
        List<Key> added,
        List<Key> missing,
        double comparedShare,
        List<FitChange> fits) {
    /** So that a total which is exactly on the threshold is not put over it by rounding. */
    private static final MathContext DIGITS = new MathContext(12);

    /** Rows in {@code elsewhere} are gated by another workload's total. */
    public static Diff of(List<Run> bases, List<Run> runs, Gate gate, Set<Key> elsewhere) {
        List<Run> ranked = bases.stream()
                .sorted(Comparator.comparingDouble(each -> Total.of(bases.getFirst(), each, elsewhere)
                        .map(Total::change)
                        .orElse(0.0)))
                .toList();
        Run base = ranked.get(ranked.size() / 2);
        Set<Key> after = new LinkedHashSet<>();
        runs.forEach(run -> after.addAll(run.keys()));
        List<Key> added =
                after.stream().filter(key -> !base.keys().contains(key)).toList();
        Map<Run, Optional<Total>> totals = new HashMap<>();
        runs.forEach(run -> totals.put(run, Total.of(base, run, elsewhere)));
        Function<Run, Optional<Total>> totalOf = run -> totals.getOrDefault(run, Optional.empty());
        Optional<Run> best = runs.stream()
                .min(Comparator.comparingDouble(
                        run -> totalOf.apply(run).map(Total::change).orElse(Double.MAX_VALUE)));
        Optional<Total> total = best.flatMap(totalOf);
        Changes changes = new Changes(base, bases, runs, gate, after, total);
        Map<String, List<Key>> shared = Stream.concat(base.keys().stream().filter(after::contains), added.stream())
                .filter(changes::canJudge)
                .collect(Collectors.groupingBy(Key::family, LinkedHashMap::new, Collectors.toList()));
        List<Key> rows = shared.values().stream().flatMap(List::stream).toList();
        return new Diff(
                bases.getFirst().workload.name(),
                gate,
                total,
                bases.size() == 1
                        ? Optional.empty()
                        : Spread.of(bases.stream()
                                .flatMap(each -> Total.of(base, each, elsewhere).stream())
                                .filter(each -> total.map(Total::basis).equals(Optional.of(each.basis())))
                                .mapToDouble(Total::newSeconds)),
                shared.values().stream().map(changes::ofFamily).toList(),
                Stream.concat(rows.stream(), added.stream().filter(changes::failsForTheFirstTime))
                        .distinct()
                        .map(changes::ofRow)
                        .toList(),
                rows.stream().flatMap(row -> changes.ofVariants(row).stream()).toList(),
                added,
                base.keys().stream().filter(key -> !after.contains(key)).toList(),
                runs.stream().mapToDouble(changes::comparedShare).min().orElse(0),
                best.map(run -> FitChange.of(base, run)).orElse(List.of()));
    }

    /** Families first, then rows, then variants. */
    public List<Change> changes() {
        return Stream.of(families, rows, variants).flatMap(List::stream).toList();
    }

    /** Whether the total became slower, even if it is not gated. */
    public boolean totalRose() {
        return total.filter(known -> gate.judge(
                                new BigDecimal(known.baseSeconds(), DIGITS),
                                new BigDecimal(known.newSeconds(), DIGITS),
                                spread)
                        == Gate.Outcome.SLOWER)
                .isPresent();
    }

    public boolean totalFails() {
        return gate.scope() != Gate.Scope.ROWS && totalRose();
    }

    public boolean fails(Change change) {
        return gate.scope() != Gate.Scope.TOTAL && change.isRegression();
    }

    public boolean hasRegression() {
        return totalFails() || changes().stream().anyMatch(this::fails);
    }

    public List<String> regressedFamilies() {
        return changes().stream()
                .filter(Change::isRegression)
                .map(Change::family)
                .distinct()
                .toList();
    }

    /** Whether a pass would mean anything. Two runs without steps can be scaled to one length only if they share a row. */
    public boolean comparedAnything() {
        boolean ofRows = rows.stream().anyMatch(row -> row.means().isPresent() || row.isRegression());
        boolean ofTotal = total.filter(known -> known.basis() != Total.Basis.RECORDING || !families.isEmpty())
                .isPresent();
        return switch (gate.scope()) {
            case ROWS -> ofRows;
            case TOTAL -> ofTotal;
            case BOTH -> ofRows || ofTotal;
        };
    }

    public boolean hasOps() {
        return !rows.isEmpty() || !added.isEmpty() || !missing.isEmpty();
    }
}
