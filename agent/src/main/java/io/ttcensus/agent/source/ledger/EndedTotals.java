package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The sum of the segments that have ended.
 *
 * @param whole names every workload that has rows or a process, in the order first seen
 * @param idleSinceNanos by name, since when one of those has had no process, on the monotonic clock
 * @param shrunk those reduced to their totals, in that order. A name that has come back is both here and in {@code whole}.
 * @param forgotten how many totals were dropped for newer ones
 */
record EndedTotals(Census whole, Map<String, Long> idleSinceNanos, List<Shrunk> shrunk, long forgotten) {
    static final EndedTotals EMPTY = new EndedTotals(Census.EMPTY, Map.of(), List.of(), 0);

    /** The {@link Totals} of one name. */
    record Shrunk(String name, Census totals, long idleSinceNanos) {}

    /** The workloads without a process, the one that ended first at the front. */
    List<Workload> idle() {
        return whole.workloads().stream()
                .filter(workload -> idleSinceNanos.containsKey(workload.name()))
                .sorted(Comparator.comparingLong(workload -> idleSinceNanos.getOrDefault(workload.name(), 0L)))
                .toList();
    }
}
