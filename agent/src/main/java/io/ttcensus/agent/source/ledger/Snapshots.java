package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.steps.ActivityTracker;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes each poll's snapshot. Rows are added up only when someone asks, so that a poll does not pay for them. */
final class Snapshots {
    private final ActivityTracker activity = new ActivityTracker();

    Snapshot of(
            LedgerState state,
            List<SegmentContents> live,
            int waiting,
            Supplier<Stream<Census>> recent,
            Instant windowStart,
            long nowNanos,
            List<CollectorStatus> statuses) {
        EndedTotals endedTotals = state.retention.endedTotals();
        List<Census> parts = Stream.concat(Stream.of(endedTotals.whole()), state.open.values().stream())
                .toList();
        Function<WorkloadId, String> names = endedTotals.whole().distinctIds().andThen(WorkloadId::name);
        List<LiveWork.InFlight> inFlight = live.stream()
                .flatMap(contents -> contents.open().stream())
                .map(open -> new LiveWork.InFlight(
                        names.apply(open.workload()),
                        open.deviceKey(),
                        Math.max(0, nowNanos - open.startNanos()) / 1e9))
                .toList();
        List<LiveWork.Running> running = live.stream()
                .flatMap(contents -> contents.census().workloads().stream()
                        .map(workload -> new LiveWork.Running(
                                names.apply(workload.id()), workload.steps().steps() > 0, contents.writer())))
                .toList();
        Map<String, Double> stepsInFlight = live.stream()
                .flatMap(contents -> contents.openSteps().stream())
                .collect(Collectors.toMap(
                        open -> names.apply(open.workload()),
                        open -> Math.max(0, nowNanos - open.startNanos()) / 1e9,
                        Math::max));
        LiveWork work =
                new LiveWork(inFlight, stepsInFlight, LiveWork.Requests.of(live, names, _ -> nowNanos), running);
        return new Snapshot(
                () -> Census.sum(parts.stream()).withDistinctNames(),
                total -> Census.sum(Stream.concat(Stream.of(endedTotals.whole().blank()), recent.get()))
                        .withDistinctNames()
                        .map(part -> part.withTallies(Tally::withoutEarlierWarmUp)
                                .withEventsOf(total.workload(part.name()).orElse(part), windowStart)),
                () -> new Snapshot.Ended(
                        endedTotals.idle().reversed().stream()
                                .map(workload -> names.apply(workload.id()))
                                .toList(),
                        endedTotals.shrunk().reversed().stream()
                                .flatMap(each -> each.totals().withDistinctNames().workloads().stream())
                                .toList(),
                        endedTotals.forgotten()),
                activity.observe(progress(parts, names), nowNanos, work),
                work,
                live.size(),
                waiting,
                Map.copyOf(state.skipped),
                state.pruned,
                statuses);
    }

    private static Map<String, ActivityTracker.Progress> progress(
            List<Census> parts, Function<WorkloadId, String> names) {
        Map<String, ActivityTracker.Progress> progress = new HashMap<>();
        parts.stream()
                .flatMap(census -> census.workloads().stream())
                .forEach(part -> progress.merge(
                        names.apply(part.id()), ActivityTracker.Progress.of(part), ActivityTracker.Progress::plus));
        return progress;
    }
}
