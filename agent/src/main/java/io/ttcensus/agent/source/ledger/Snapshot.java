package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.Heap;
import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.agent.source.history.History;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Activity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The segments as of one poll.
 *
 * @param recentOf given the census, adds up the rows and steps of the recent window
 * @param unread by workload, its running processes that the heap has no space for
 * @param withoutTimelines the running workloads that lack timelines for the same reason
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
        Map<String, Long> unread,
        Set<String> withoutTimelines,
        Shortfall shortfall,
        boolean cannotSave,
        CounterStarts.Shown starts,
        History history,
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

    /** What a report of it lacks. */
    public List<String> warnings() {
        List<String> all = new ArrayList<>(shortfall.sentences());
        if (cannotSave) {
            all.add("the agent cannot save its history, so a reboot would lose the latest entries: its log says why");
        }
        if (waitingSegments > 0) {
            all.add("the agent's heap has no space to read " + Units.count(waitingSegments, "segment")
                    + (unread.isEmpty()
                            ? ""
                            : ", so these running workloads are incomplete or left out: " + few(unread.keySet()))
                    + ". For the agent, " + Heap.REMEDY);
        }
        if (!withoutTimelines.isEmpty()) {
            all.add("the agent's heap has no space for some timelines of " + few(withoutTimelines) + ". For the agent, "
                    + Heap.REMEDY);
        }
        return all;
    }

    private static String few(Set<String> names) {
        return Units.few(names.stream().sorted().toList(), 8, "workload");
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
                unread,
                withoutTimelines,
                shortfall,
                cannotSave,
                starts,
                history,
                failed);
    }
}
