package io.ttcensus.agent.rig;

import io.ttcensus.agent.export.SnapshotSeries;
import io.ttcensus.agent.source.ledger.Room;

/** What a test's ledger may take up. */
public final class Rooms {
    public static final Room AMPLE = of(Integer.MAX_VALUE, Long.MAX_VALUE / 2);

    private Rooms() {}

    public static Room of(int mostSeries, long segmentBytes) {
        return new Room(mostSeries, SnapshotSeries::countOf, SnapshotSeries.OF_TOTALS, segmentBytes, Long.MAX_VALUE);
    }
}
