package io.ttcensus.census.compare;

import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.LeastSquares;
import io.ttcensus.census.fit.Point;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.time.Elapsed;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One row's brackets at each batch depth, and the line through the runs' means.
 *
 * @param fit its fixed part is the host's round trip, and its part per tile is the card's cost per copy
 * @param scatter the largest relative difference between runs at one depth, if any depth was repeated
 */
public record LadderRow(Key key, SortedMap<Long, Tally> depths, Fit fit, OptionalDouble scatter) {
    private static final double WEIGHT_OF_THE_FASTEST = 1e9;

    /** The rows that were batched at all, the costliest first. A run counts only at the depth that it asked for. */
    public static List<LadderRow> of(List<LadderRun> runs) {
        Map<Key, SortedMap<Long, List<Tally>>> byKey = new LinkedHashMap<>();
        for (LadderRun run : runs) {
            for (Row row : run.workload().rows()) {
                Tally tally = row.atDepth(run.depth());
                if (tally.ops() > 0) {
                    byKey.computeIfAbsent(row.key(), _ -> new TreeMap<>())
                            .computeIfAbsent(run.depth(), _ -> new ArrayList<>())
                            .add(tally);
                }
            }
        }
        return byKey.entrySet().stream()
                .filter(row -> row.getValue().lastKey() > 1)
                .map(row -> of(row.getKey(), row.getValue()))
                .sorted(Comparator.comparing((LadderRow row) ->
                                row.depths.firstEntry().getValue().time())
                        .reversed())
                .toList();
    }

    private static LadderRow of(Key key, SortedMap<Long, List<Tally>> runs) {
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
                    new Elapsed(run.time()
                            .femtos()
                            .multiply(BigInteger.valueOf(weight))
                            .divide(BigInteger.valueOf(run.ops()))))));
        });
        return new LadderRow(
                key,
                depths,
                LeastSquares.fitRepeats(points),
                runs.values().stream()
                        .filter(tallies -> tallies.size() > 1)
                        .map(tallies ->
                                tallies.stream().mapToDouble(Tally::meanSeconds).summaryStatistics())
                        .mapToDouble(means ->
                                means.getMax() == 0 ? 0 : (means.getMax() - means.getMin()) / means.getAverage())
                        .max());
    }
}
