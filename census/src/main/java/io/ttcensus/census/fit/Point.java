package io.ttcensus.census.fit;

import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.time.Elapsed;

/** One row as the fit sees it: its width, and its clean descriptors' count and total time. */
public record Point(long tiles, long ops, Elapsed time) {
    public static Point of(Row row) {
        return new Point(row.key().tiles(), row.total().ops(), row.total().time());
    }
}
