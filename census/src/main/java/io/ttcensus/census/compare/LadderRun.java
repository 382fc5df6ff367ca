package io.ttcensus.census.compare;

import io.ttcensus.census.model.Workload;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What one workload recorded in a run that asked for a batch depth. */
public record LadderRun(long depth, Workload workload) {
    /** The depths at which it really batched. */
    public SortedSet<Long> depthsUsed() {
        return workload.tallies().entrySet().stream()
                .filter(entry -> entry.getKey().isBatched() && entry.getValue().ops() > 0)
                .map(entry -> entry.getKey().depth())
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
