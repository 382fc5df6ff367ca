package io.ttcensus.agent.source.ledger;

import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.census.model.Census;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Everything that must outlast the agent for its counters never to fall or double. Segments go by file name.
 *
 * @param open the last values of each segment that has not ended yet
 * @param tombstones segments that have ended and must not be read again, oldest first
 * @param refused files that have been counted in {@code skipped}
 */
record LedgerState(
        EndedTotals endedTotals,
        Map<String, Census> open,
        List<String> tombstones,
        Set<String> refused,
        Map<BadSegmentException.Reason, Long> skipped,
        long pruned) {
    static final LedgerState EMPTY = new LedgerState(EndedTotals.EMPTY, Map.of(), List.of(), Set.of(), Map.of(), 0);

    Census total() {
        return Census.sum(Stream.concat(Stream.of(endedTotals.whole()), open.values().stream()));
    }
}
