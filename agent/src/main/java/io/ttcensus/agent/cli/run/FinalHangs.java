package io.ttcensus.agent.cli.run;

import io.ttcensus.agent.source.ledger.LiveWork;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.steps.Activity;
import io.ttcensus.census.steps.ActivityTracker;
import io.ttcensus.census.steps.Pace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;

/** Finds the ops, steps and requests that were long overdue when a run was ended. */
final class FinalHangs {
    /** It is shorter than an agent's timeout, since a run may be ended soon after it began to hang. */
    private static final double MIN_SECONDS = 1;

    private static final double USUAL_TIMES = 3;

    private FinalHangs() {}

    /** One process's segment, and the last moment at which its waits count, on the clock of {@link System#nanoTime()}. */
    record Ended(SegmentContents contents, long atNanos) {
        double age(long startNanos) {
            return (double) (atNanos - startNanos) / 1e9;
        }
    }

    /** By the workloads' distinct names. {@code census} is the sum of the segments. */
    static Map<String, Activity> of(Census census, List<Ended> segments) {
        UnaryOperator<WorkloadId> ids = census.distinctIds();
        List<LiveWork.InFlight> ops = new ArrayList<>();
        Map<String, Double> steps = new HashMap<>();
        for (Ended segment : segments) {
            for (SegmentContents.OpenBracket open : segment.contents.open()) {
                double age = segment.age(open.startNanos());
                Tally row = census.workload(open.workload())
                        .map(workload -> workload.tally(open.deviceKey()))
                        .orElse(Tally.ZERO);
                if (row.ops() == 0 || age > USUAL_TIMES * row.meanSeconds()) {
                    ops.add(LiveWork.InFlight.of(
                            ids.apply(open.workload()).name(), open, segment.contents.census(), age));
                }
            }
            segment.contents
                    .openSteps()
                    .forEach(open ->
                            steps.merge(ids.apply(open.workload()).name(), segment.age(open.startNanos()), Math::max));
        }
        IdentityHashMap<SegmentContents, Long> moments = new IdentityHashMap<>();
        segments.forEach(segment -> moments.put(segment.contents, segment.atNanos));
        Map<String, LiveWork.Requests> requests = LiveWork.Requests.of(
                List.copyOf(moments.keySet()), ids.andThen(WorkloadId::name), each -> moments.getOrDefault(each, 0L));
        LiveWork work = new LiveWork(ops, steps, requests, List.of());
        Map<String, Activity> hung = new HashMap<>();
        for (Workload workload : census.withDistinctNames().workloads()) {
            work.of(workload.name(), new ActivityTracker.Inactivity(0, timeoutSeconds(workload)))
                    .ifPresent(hang -> hung.put(
                            workload.name(),
                            new Activity(Activity.State.HUNG, OptionalDouble.empty(), Optional.of(hang))));
        }
        return hung;
    }

    /** Prompts differ in length, so a prefill is measured against its slowest steps. */
    private static double timeoutSeconds(Workload workload) {
        int percentile = workload.id().role() == WorkloadId.Role.PREFILL ? 100 : 50;
        return Math.max(
                MIN_SECONDS,
                USUAL_TIMES * new Pace(workload.steps()).stepSeconds(percentile).orElse(0));
    }
}
