package io.ttcensus.agent.view.top;

import io.ttcensus.census.answers.Column;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.text.Labelled;
import java.util.Comparator;
import java.util.List;

/** The orders of the row table. Figures, each named after its column, go from the largest, and names from A. */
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
        if (this == NAME) {
            return Comparator.comparing(
                    Row::key,
                    Comparator.comparing(Key::family)
                            .thenComparing(Key::function)
                            .thenComparingLong(Key::tiles));
        }
        Column column = Column.valueOf(name());
        return Comparator.comparingDouble(
                row -> -column.of(row.total(), basis).orElse(0).doubleValue());
    }
}
