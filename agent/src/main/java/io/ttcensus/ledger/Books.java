package io.ttcensus.ledger;

import io.ttcensus.census.Census;
import io.ttcensus.segment.BadSegmentException;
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
record Books(
        Census folded,
        Map<String, Census> open,
        List<String> tombstones,
        Map<String, Long> idleSinceNanos,
        Set<String> refused,
        Map<BadSegmentException.Reason, Long> skipped,
        long pruned) {
    static final Books EMPTY = new Books(Census.EMPTY, Map.of(), List.of(), Map.of(), Set.of(), Map.of(), 0);

    Census total() {
        return Census.sum(Stream.concat(Stream.of(folded), open.values().stream()));
    }

    Books withOpen(Map<String, Census> values) {
        return new Books(folded, values, tombstones, idleSinceNanos, refused, skipped, pruned);
    }

    boolean differsOnlyInOpenValues(Books other) {
        return open.keySet().equals(other.open.keySet()) && withOpen(other.open).equals(other);
    }
}
