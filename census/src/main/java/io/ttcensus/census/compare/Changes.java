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
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Compares means and rates. A row's or a family's mean weighs its parts by the baseline's counts on both sides, so that
 * a changed mix of shapes is no slowdown. With several new runs, each part's best mean is used.
 */
final class Changes {
    private static final MathContext PRECISION = MathContext.DECIMAL128;

    /** So few calls say nothing of their noise. */
    private static final int RARE_CALLS = 2;
    /** A rare row fails only if it moves the total by this share. */
    private static final double MIN_EFFECT_OF_RARE = 0.01;

    private final Run base;
    private final List<Run> bases;
    private final List<Run> runs;
    private final Gate gate;
    private final Map<Key, List<Measured>> measured = new HashMap<>();

    private final Map<Key, Expected> expected;
    private final Map<Run, Double> scales = new HashMap<>();
    private final double familyErrors;
    private final double rowErrors;
    private final double leastEffectSeconds;

    /**
     * A part with clean ops on both sides: its pair with the best new run, and its mean in each baseline that has it.
     *
     * @param doubtSeconds how far the baseline's mean may be off, where it was taken from a line
     */
    private record Measured(Pair best, List<BigDecimal> baseMeans, double doubtSeconds) {
        BigDecimal weight() {
            return BigDecimal.valueOf(best.before().total().ops());
        }
    }

    /** {@code base} is the one of {@code bases} that represents them, and {@code keys} are the new runs' rows. */
    Changes(Run base, List<Run> bases, List<Run> runs, Gate gate, Set<Key> keys, Optional<Total> total) {
        this.base = base;
        this.bases = bases;
        this.runs = runs;
        this.gate = gate;
        expected = Expected.of(base, keys);
        runs.forEach(run -> scales.put(run, run.lengthRatioTo(base)));
        familyErrors = Significance.errorsAmong(
                (int) keys.stream().map(Key::family).distinct().count());
        rowErrors = Significance.errorsAmong(keys.stream()
                .mapToInt(key ->
                        Math.max(1, base.variants.getOrDefault(key, List.of()).size()))
                .sum());
        leastEffectSeconds = MIN_EFFECT_OF_RARE
                * total.filter(known -> known.basis() == Total.Basis.STEP)
                        .map(known -> known.baseSeconds() * (double) base.steps() * (double) base.workload.chipCount())
                        .orElseGet(base::seconds);
    }

    /** Whether the baseline has the row, or a line that says what it would take. */
    boolean canJudge(Key row) {
        return base.keys().contains(row) || expected.containsKey(row);
    }

    /** The share of a new run's time in ops that has something to be compared with. */
    double comparedShare(Run run) {
        double compared = 0;
        for (Key key : run.keys()) {
            compared += pairs(key, run).stream()
                    .mapToDouble(pair -> pair.after().total().time().seconds())
                    .sum();
            // Replays and failures are compared by their rates.
            compared += base.keys().contains(key)
                    ? run.tally(key).withoutClean().wholeTime().seconds()
                    : 0;
        }
        return run.seconds() == 0 ? 0 : Math.min(1, compared / run.seconds());
    }

    private List<Pair> pairs(Key key, Run run) {
        Expected line = expected.get(key);
        return (line == null ? Pair.of(key, base, run) : List.of(new Pair(line.asPart(key), run.row(key))))
                .stream()
                        .filter(Pair::isMeasured)
                        .filter(pair -> !mixesSizes(key)
                                || Run.areAsMany(
                                        scales.getOrDefault(run, 1.0)
                                                * (double) pair.before().total().ops(),
                                        (double) pair.after().total().ops()))
                        .toList();
    }

    /** A profile's row without a width holds ops of any size. Its scatter is then no noise, and other ops make another mean. */
    private boolean mixesSizes(Key key) {
        return !key.hasTiles() && base.workload.clock() != Clock.HOST;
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
                    .flatMap(run -> pairs(key, run).stream())
                    .forEach(pair -> best.merge(
                            pair.before().spec(),
                            pair,
                            BinaryOperator.minBy(Comparator.comparing(each -> mean(each.after())))));
            List<BigDecimal> ofTheRow = bases.stream()
                    .map(other -> other.row(key))
                    .filter(row -> row.total().ops() > 0)
                    .map(Changes::mean)
                    .toList();
            Expected line = expected.get(key);
            return best.values().stream()
                    .map(pair -> line == null
                            ? new Measured(
                                    pair, baseMeans.getOrDefault(pair.before().spec(), ofTheRow), 0)
                            : new Measured(pair, List.of(mean(pair.before())), line.doubtSeconds()))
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
            if (outcome == Gate.Outcome.SLOWER
                    && mayBeNoise(
                            parts,
                            newMean.subtract(baseMean).doubleValue(),
                            key.isEmpty() ? familyErrors : rowErrors)) {
                outcome = Gate.Outcome.UNCHANGED;
            }
        }
        String changed = parts.stream()
                .filter(_ -> key.isPresent())
                .flatMap(part -> expected.containsKey(part.best.key())
                        ? Stream.of("a new width, judged by the baseline's line")
                        : part.best.whatChanged().stream())
                .distinct()
                .limit(2)
                .collect(Collectors.joining("; "));
        Rates unclean = rates(rows, Rate::ofUnclean);
        return new Change(
                family,
                key,
                shapes,
                Optional.of(changed).filter(text -> !text.isEmpty()),
                key.isPresent() && parts.size() == 1
                        ? Price.of(parts.getFirst().best, base.hardware)
                        : Optional.empty(),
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

    /** Whether a rise of the mean is within {@code errors} standard errors of both sides, or is a rare row's and small. */
    private boolean mayBeNoise(List<Measured> parts, double riseSeconds, double errors) {
        double ops = 0;
        double variance = 0;
        double doubt = 0;
        long before = 0;
        long after = 0;
        for (Measured part : parts) {
            double weight = part.weight().doubleValue();
            ops += weight;
            doubt += weight * part.doubtSeconds;
            before += part.best.before().calls();
            after += part.best.after().calls();
            if (!mixesSizes(part.best.key())) {
                variance += weight
                        * weight
                        * (part.best.before().meanVariance() + part.best.after().meanVariance());
            }
        }
        double extraSeconds = riseSeconds * ops - doubt;
        if (Math.min(before, after) <= RARE_CALLS) {
            return extraSeconds < leastEffectSeconds;
        }
        return extraSeconds < errors * Math.sqrt(variance);
    }
}
