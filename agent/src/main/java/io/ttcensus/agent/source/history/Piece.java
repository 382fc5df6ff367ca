package io.ttcensus.agent.source.history;

import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.report.Period;
import io.ttcensus.census.model.Workload;
import java.util.Optional;

/** One workload's counts over one stretch of time: an entry, or a part of one that has not ended. */
public interface Piece {
    HistoryEntry entry();

    /** What {@link #counts()} takes. */
    long heapBytes();

    /** It may be costly, and any thread may call it. */
    Workload counts();

    /** A piece that is held in the form that it is stored in. */
    record Held(HistoryEntry entry, Packed packed) implements Piece {
        public static Held of(Workload counts, Optional<Long> user, Period period, boolean endedInStep) {
            return new Held(HistoryEntry.of(counts, user, period, endedInStep), Packed.of(counts));
        }

        @Override
        public long heapBytes() {
            return packed.heapBytes();
        }

        @Override
        public Workload counts() {
            return packed.unpackOne();
        }
    }
}
