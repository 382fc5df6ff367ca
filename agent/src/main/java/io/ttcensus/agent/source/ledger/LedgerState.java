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
 * @param folded the sum of the segments that have ended. It names every workload, in the order first seen.
 * @param open the last values of each segment that is not folded yet
 * @param tombstones segments that are folded and must not be read again, oldest first
 * @param idleSinceNanos by workload name, since when it has had no process, on the monotonic clock
 * @param refused files that have been counted in {@code skipped}
 */
record LedgerState(
        Census folded,
        Map<String, Census> open,
        List<String> tombstones,
        Map<String, Long> idleSinceNanos,
        Set<String> refused,
        Map<BadSegmentException.Reason, Long> skipped,
        long pruned) {
    static final LedgerState EMPTY =
            new LedgerState(Census.EMPTY, Map.of(), List.of(), Map.of(), Set.of(), Map.of(), 0);

    Census total() {
        return Census.sum(Stream.concat(Stream.of(folded), open.values().stream()));
    }

    LedgerState withOpen(Map<String, Census> values) {
        return new LedgerState(folded, values, tombstones, idleSinceNanos, refused, skipped, pruned);
    }

    boolean differsOnlyInOpenValues(LedgerState other) {
        return open.keySet().equals(other.open.keySet()) && withOpen(other.open).equals(other);
    }
}
