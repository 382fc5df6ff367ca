package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.steps.Activity;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The segments as of one poll. All refer to workloads by the distinct names that {@link #census()} gives them.
 *
 * @param recentOf given the census, adds up the rows and steps of the recent window
 */
public record Snapshot(
        Supplier<Census> totals,
        UnaryOperator<Census> recentOf,
        Supplier<Ended> ended,
        Map<String, Activity> activities,
        LiveWork live,
        int liveSegments,
        int waitingSegments,
        Map<BadSegmentException.Reason, Long> skipped,
        long pruned,
        List<CollectorStatus> statuses) {

    /**
     * The workloads that have ended, the newest first.
     *
     * @param whole those that are in the census and have no process
     * @param shrunk the {@link Totals} of the others. For a name that has come back, they are what it counted before.
     * @param forgotten how many totals were dropped for newer ones
     */
    public record Ended(List<String> whole, List<Workload> shrunk, long forgotten) {}

    /** Each call computes the sum again. */
    public Census census() {
        return totals.get();
    }

    public Census recent() {
        return recentOf.apply(census());
    }

    /** For when polling has stalled. The totals are still valid, but the present activity is unknown. */
    public Snapshot stalled() {
        List<CollectorStatus> failed = statuses.stream()
                .map(status -> new CollectorStatus(status.collector(), false, status.durationSeconds()))
                .toList();
        return new Snapshot(
                totals,
                _ -> Census.EMPTY,
                ended,
                Map.of(),
                live,
                liveSegments,
                waitingSegments,
                skipped,
                pruned,
                failed);
    }
}
