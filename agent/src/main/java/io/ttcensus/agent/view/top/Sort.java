package io.ttcensus.agent.view.top;

import io.ttcensus.census.answers.Column;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.text.Labelled;
import java.util.Comparator;
import java.util.List;

/** The orders of the row table. Figures are sorted in descending order, and names in ascending order. */
public enum Sort implements Labelled {
    TIME,
    MEAN,
    OPS,
    REPLAYS,
    NAME;

    Sort next() {
        List<Sort> all = List.of(values());
        return all.get((all.indexOf(this) + 1) % all.size());
    }

    Comparator<Row> order(Column.Basis basis) {
        return switch (this) {
            case TIME -> Comparator.comparing((Row row) -> row.wholeTime()).reversed();
            case MEAN -> descending(Column.MEAN, basis);
            case OPS -> descending(Column.OPS, basis);
            case REPLAYS -> descending(Column.REPLAYS, basis);
            case NAME ->
                Comparator.comparing(
                        Row::key,
                        Comparator.comparing(Key::family)
                                .thenComparing(Key::function)
                                .thenComparingLong(Key::tiles));
        };
    }

    private static Comparator<Row> descending(Column column, Column.Basis basis) {
        return Comparator.comparingDouble(
                row -> -column.of(row.total(), basis).orElse(0).doubleValue());
    }
}
