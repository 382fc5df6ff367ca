package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Labelled;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;

/** The parts into which the time in descriptors is divided. With the time outside descriptors they make up a token's time. */
public enum TimePart implements Labelled {
    /** The steady descriptors, which is all that means and fits describe. */
    CLEAN,
    WARM_UP,
    RECOVERED,
    FAILED,
    BATCHED;

    public Elapsed of(Row row) {
        return switch (this) {
            case CLEAN -> row.total().steadyTime();
            case WARM_UP -> row.total().warmUpTime();
            case RECOVERED -> row.total().recoveredTime();
            case FAILED -> row.total().failedTime();
            case BATCHED -> row.batchedTime();
        };
    }

    public Elapsed of(List<Row> rows) {
        return rows.stream().map(this::of).reduce(Elapsed.ZERO, Elapsed::plus);
    }

    /** "warm-up". */
    public String title() {
        return label().replace('_', '-');
    }
}
