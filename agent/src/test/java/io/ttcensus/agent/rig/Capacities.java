package io.ttcensus.agent.rig;

import io.ttcensus.agent.export.SnapshotSeries;
import io.ttcensus.agent.source.ledger.Capacity;

/** What a test's ledger may take up. */
public final class Capacities {
    public static final Capacity AMPLE = of(Integer.MAX_VALUE, Long.MAX_VALUE / 8);

    private Capacities() {}

    public static Capacity of(int mostSeries, long segmentBytes) {
        return new Capacity(
                mostSeries, SnapshotSeries::countOf, SnapshotSeries.OF_TOTALS, segmentBytes, Long.MAX_VALUE / 8);
    }
}
