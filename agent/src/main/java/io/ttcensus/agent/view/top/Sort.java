package io.ttcensus.agent.view.top;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The orders of the row table. Figures go from the largest, and names from A. */
public enum Sort {
    TIME,
    MEAN,
    OPS,
    REPLAYS,
    NAME;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    Sort next() {
        List<Sort> all = List.of(values());
        return all.get((all.indexOf(this) + 1) % all.size());
    }

    Comparator<Row> order() {
        return switch (this) {
            case TIME -> largestFirst(tally -> tally.time().seconds());
            case MEAN -> largestFirst(tally -> tally.ops() == 0 ? 0 : tally.meanSeconds());
            case OPS -> largestFirst(tally -> (double) tally.ops());
            case REPLAYS -> largestFirst(tally -> (double) tally.recoveredOps());
            case NAME ->
                Comparator.comparing(
                        Row::key,
                        Comparator.comparing(Key::family)
                                .thenComparing(Key::function)
                                .thenComparingLong(Key::tiles));
        };
    }

    private static Comparator<Row> largestFirst(ToDoubleFunction<Tally> figure) {
        return Comparator.comparingDouble(row -> -figure.applyAsDouble(row.total()));
    }
}
