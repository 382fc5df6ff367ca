package io.ttcensus.census.fit;

import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;

/** One row as the fit sees it: its width, and its clean descriptors' count and total time. */
public record Point(long tiles, long ops, Elapsed time) {
    /** A point for each row whose width is known. */
    public static List<Point> of(List<Row> rows) {
        return rows.stream()
                .filter(row -> row.key().hasTiles())
                .map(row -> new Point(
                        row.key().tiles(), row.total().ops(), row.total().time()))
                .toList();
    }
}
