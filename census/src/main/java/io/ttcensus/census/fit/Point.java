package io.ttcensus.census.fit;

import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** One row as the fit sees it: its width, and its steady descriptors' count and total time. */
public record Point(long tiles, long ops, Elapsed time) {
    /** A point for each row whose width is known. */
    public static List<Point> of(List<Row> rows) {
        return of(rows, Tally::steadyOps, Tally::steadyTime);
    }

    public static List<Point> of(List<Row> rows, ToLongFunction<Tally> ops, Function<Tally, Elapsed> time) {
        return rows.stream()
                .filter(row -> row.key().hasTiles())
                .map(row -> new Point(row.key().tiles(), ops.applyAsLong(row.total()), time.apply(row.total())))
                .toList();
    }
}
