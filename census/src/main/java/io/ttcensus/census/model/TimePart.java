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
        return of(row.total(), row.batchedTime());
    }

    public Elapsed of(Tally total, Elapsed batchedTime) {
        return switch (this) {
            case CLEAN -> total.steadyTime();
            case WARM_UP -> total.warmUpTime();
            case RECOVERED -> total.recoveredTime();
            case FAILED -> total.failedTime();
            case BATCHED -> batchedTime;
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
