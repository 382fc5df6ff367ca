package io.ttcensus.census.compare;

import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.LeastSquares;
import io.ttcensus.census.fit.Point;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One row's brackets at every batch depth that it really ran at, and the line through them.
 *
 * @param fit its fixed part is the host's round trip, and its part per tile is the card's cost per copy
 */
public record LadderRow(Key key, SortedMap<Long, Tally> depths, Fit fit) {
    /** The rows that were batched at all, the costliest first. */
    public static List<LadderRow> of(Workload allRuns) {
        return allRuns.rows().stream()
                .filter(row -> row.batches().keySet().stream()
                        .anyMatch(depth -> row.atDepth(depth).ops() > 0))
                .sorted(Comparator.comparing((Row row) -> row.total().time()).reversed())
                .map(LadderRow::of)
                .toList();
    }

    private static LadderRow of(Row row) {
        SortedMap<Long, Tally> depths = new TreeMap<>();
        Stream.concat(Stream.of(1L), row.batches().keySet().stream())
                .forEach(depth -> depths.put(depth, row.atDepth(depth)));
        depths.values().removeIf(tally -> tally.ops() == 0);
        List<Point> points = depths.entrySet().stream()
                .map(depth -> new Point(
                        depth.getKey(), depth.getValue().ops(), depth.getValue().time()))
                .toList();
        return new LadderRow(row.key(), depths, LeastSquares.fit(points));
    }
}
