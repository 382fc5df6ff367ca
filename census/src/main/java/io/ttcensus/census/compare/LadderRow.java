package io.ttcensus.census.compare;

import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.HostNoise;
import io.ttcensus.census.fit.LeastSquares;
import io.ttcensus.census.fit.Point;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.time.Elapsed;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One row's brackets at each batch depth, and the line through the runs' steady means.
 *
 * @param fit its fixed part is the host's round trip, and its part per tile is the card's cost per copy
 * @param scatter the largest relative difference between runs at one depth, if any depth was repeated
 */
public record LadderRow(Key key, SortedMap<Long, Tally> depths, Fit fit, OptionalDouble scatter) {
    private static final double WEIGHT_OF_THE_FASTEST = 1e9;
    private static final double MAX_RELATIVE_ERROR = 0.25;
    private static final double MAX_SCATTER_WITHOUT_NOISE = 0.1;

    /** Why a row's round trip is not priced. */
    public enum NoPrice {
        ONE_DEPTH,
        /** Its verdict is noisy. */
        DISTURBED,
        /** The line is in doubt, and runs at one depth disagree. */
        SCATTERED,
        /** The line is in doubt, although the runs agree. */
        OFF_THE_LINE,
        /** The line is in doubt, and no depth was repeated. */
        NOT_REPEATED
    }

    /** The rows that were batched at all, the costliest first. A run counts only at the depth that it asked for. */
    public static List<LadderRow> of(List<LadderRun> runs) {
        Map<Key, SortedMap<Long, List<Tally>>> byKey = new LinkedHashMap<>();
        for (LadderRun run : runs) {
            for (Row row : run.workload().rows()) {
                Tally tally = row.atDepth(run.depth());
                if (tally.steadyOps() > 0) {
                    byKey.computeIfAbsent(row.key(), _ -> new TreeMap<>())
                            .computeIfAbsent(run.depth(), _ -> new ArrayList<>())
                            .add(tally);
                }
            }
        }
        Steps steps = runs.stream().map(run -> run.workload().steps()).reduce(Steps.NONE, Steps::plus);
        return byKey.entrySet().stream()
                .filter(row -> row.getValue().lastKey() > 1)
                .map(row -> of(
                        row.getKey(),
                        row.getValue(),
                        new HostNoise(runs.getFirst().workload().clock(), steps)))
                .sorted(Comparator.comparing((LadderRow row) ->
                                row.depths.firstEntry().getValue().steadyTime())
                        .reversed())
                .toList();
    }

    /** Empty if its round trip can be trusted. */
    public Optional<NoPrice> noPrice() {
        if (!(fit instanceof Fit.Line line)) {
            return Optional.of(NoPrice.ONE_DEPTH);
        }
        if (line.verdict() == Verdict.NOISY) {
            return Optional.of(NoPrice.DISTURBED);
        }
        double error =
                line.standardErrors().map(Fit.StandardErrors::fixedSeconds).orElse(0.0);
        if (line.verdict() != Verdict.POOR
                && line.verdict() != Verdict.NEGATIVE
                && line.fixedSeconds() > 0
                && error <= MAX_RELATIVE_ERROR * line.fixedSeconds()) {
            return Optional.empty();
        }
        if (scatter.isEmpty()) {
            return Optional.of(NoPrice.NOT_REPEATED);
        }
        return Optional.of(
                scatter.getAsDouble() > MAX_SCATTER_WITHOUT_NOISE ? NoPrice.SCATTERED : NoPrice.OFF_THE_LINE);
    }

    private static LadderRow of(Key key, SortedMap<Long, List<Tally>> runs, HostNoise noise) {
        SortedMap<Long, Tally> depths = new TreeMap<>();
        runs.forEach((depth, tallies) -> depths.put(depth, Tally.sum(tallies.stream())));
        double fastest =
                depths.values().stream().mapToDouble(Tally::meanSeconds).min().orElseThrow();
        List<Point> points = new ArrayList<>();
        runs.forEach((depth, tallies) -> {
            // Noise from a busy host is proportional to a bracket's length, so longer brackets get less weight.
            double ratio = fastest / depths.getOrDefault(depth, Tally.ZERO).meanSeconds();
            long weight = Math.max(1, Math.round(WEIGHT_OF_THE_FASTEST * (ratio > 0 ? ratio * ratio : 1)));
            tallies.forEach(run -> points.add(new Point(
                    depth,
                    weight,
                    new Elapsed(run.steadyTime()
                            .femtos()
                            .multiply(BigInteger.valueOf(weight))
                            .divide(BigInteger.valueOf(run.steadyOps()))))));
        });
        return new LadderRow(
                key,
                depths,
                noise.judge(LeastSquares.fitRepeats(points), withDepthsAsWidths(key, depths)),
                runs.values().stream()
                        .filter(tallies -> tallies.size() > 1)
                        .map(tallies ->
                                tallies.stream().mapToDouble(Tally::meanSeconds).summaryStatistics())
                        .mapToDouble(means ->
                                means.getMax() == 0 ? 0 : (means.getMax() - means.getMin()) / means.getAverage())
                        .max());
    }

    private static List<Row> withDepthsAsWidths(Key key, SortedMap<Long, Tally> depths) {
        return depths.entrySet().stream()
                .map(depth -> new Row(
                        new Key(key.family(), key.function(), depth.getKey()),
                        depth.getValue(),
                        Collections.emptySortedMap(),
                        Collections.emptySortedMap()))
                .toList();
    }
}
