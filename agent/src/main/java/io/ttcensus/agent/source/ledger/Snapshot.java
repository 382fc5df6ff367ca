package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.ProcessId;
import io.ttcensus.census.analysis.Activity;
import io.ttcensus.census.model.Cell;
import io.ttcensus.census.model.Census;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The segments as of one poll.
 *
 * @param census with distinct names, by which the rest refer to its workloads
 * @param recent adds up the rows and steps of the recent window, when someone asks
 * @param stepsInFlight the age of each workload's oldest unfinished step, in seconds
 */
public record Snapshot(
        Census census,
        Supplier<Census> recent,
        Map<String, Activity> activities,
        List<InFlight> inFlight,
        Map<String, Double> stepsInFlight,
        List<Running> running,
        int liveSegments,
        Map<BadSegmentException.Reason, Long> skipped,
        long pruned,
        List<CollectorStatus> statuses) {
    /** A descriptor that has begun and not ended. */
    public record InFlight(String workload, Cell cell, double ageSeconds) {}

    /** A live process under one of the workloads that it has used. */
    public record Running(String workload, boolean stepped, ProcessId process) {}

    /** For when no later poll has come: the totals still hold, but nothing is known of the present. */
    public Snapshot stalled() {
        List<CollectorStatus> failed = statuses.stream()
                .map(status -> new CollectorStatus(status.collector(), false, status.durationSeconds()))
                .toList();
        return new Snapshot(
                census,
                () -> Census.EMPTY,
                Map.of(),
                inFlight,
                stepsInFlight,
                running,
                liveSegments,
                skipped,
                pruned,
                failed);
    }
}
