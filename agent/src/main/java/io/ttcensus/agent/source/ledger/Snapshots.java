package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.agent.source.history.History;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.steps.Activity;
import io.ttcensus.census.steps.ActivityTracker;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes each poll's snapshot. Rows are added up only when someone asks, so that a poll does not pay for them. */
final class Snapshots {
    private static final Activity IDLE = new Activity(Activity.State.IDLE, OptionalDouble.empty(), Optional.empty());

    /** After this long without a process a workload is plainly idle, and costs a poll nothing more. */
    private static final long WATCHED_NANOS = TimeUnit.SECONDS.toNanos(6);

    private final ActivityTracker activity = new ActivityTracker();

    Snapshot of(
            LedgerState state,
            List<SegmentWatch.Update> live,
            SegmentWatch watch,
            Supplier<Stream<Census>> recent,
            Instant windowStart,
            long nowNanos,
            History history,
            List<CollectorStatus> statuses) {
        LiveView.Shown view = state.view.shown();
        List<TrackedSegment> open =
                state.open.values().stream().filter(state::isOfThisBoot).toList();
        List<Census> running =
                open.stream().flatMap(segment -> segment.shown().stream()).toList();
        Map<String, Long> unread = namesOf(open, segment -> watch.waiting().contains(segment.name))
                .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        // Without a process that was served before, counters would fall. Without any process, the workload would seem
        // to have ended.
        Set<String> withheld = new HashSet<>(unread.keySet());
        namesOf(open, segment -> segment.shown().isPresent()).forEach(withheld::remove);
        namesOf(open, segment -> segment.isCounted && segment.shown().isEmpty()).forEach(withheld::add);
        LiveWork work = workOf(live, nowNanos);
        Map<String, Activity> activities = activitiesOf(view, running, work, nowNanos);
        Set<String> read = live.stream().map(update -> update.segment().name).collect(Collectors.toSet());
        namesOf(open, segment -> !read.contains(segment.name))
                .forEach(name ->
                        activities.computeIfPresent(name, (_, now) -> now.state() == Activity.State.IDLE ? null : now));
        return new Snapshot(
                () -> Census.sum(Stream.concat(Stream.of(view.whole()), running.stream()))
                        .without(withheld),
                total -> {
                    Census window = Census.sum(recent.get());
                    return total.map(whole -> window.workload(whole.id())
                                    .orElseGet(() -> Workload.of(whole.id(), Map.of(), Steps.NONE))
                                    .withTallies(Tally::withoutEarlierWarmUp)
                                    .withEventsOf(whole, windowStart))
                            .map(each -> each.with(each.log().withCountedStepsOnly()));
                },
                () -> new Snapshot.Ended(
                        view.endedNanos().keySet().stream()
                                .filter(name -> !withheld.contains(name))
                                .toList(),
                        view.shrunk().stream()
                                .filter(each -> !withheld.contains(each.name()))
                                .toList(),
                        view.forgotten()),
                activities,
                work,
                live.size(),
                watch.waiting().size(),
                state.files.skipped(),
                unread,
                namesOf(open, segment -> watch.withoutTimelines().contains(segment.name))
                        .collect(Collectors.toSet()),
                state.files.shortfall(),
                state.store.hasChanges(),
                state.view.starts.shown(),
                history,
                statuses);
    }

    private static Stream<String> namesOf(List<TrackedSegment> segments, Predicate<TrackedSegment> wanted) {
        return segments.stream().filter(wanted).flatMap(TrackedSegment::shownNames);
    }

    private Map<String, Activity> activitiesOf(
            LiveView.Shown view, List<Census> running, LiveWork work, long nowNanos) {
        Map<String, Activity> activities = new HashMap<>();
        view.endedNanos().forEach((name, nanos) -> {
            if (nowNanos - nanos > WATCHED_NANOS) {
                activities.put(name, IDLE);
            }
        });
        Map<String, ActivityTracker.Progress> progress = new HashMap<>();
        Stream.concat(Stream.of(view.whole()), running.stream())
                .flatMap(census -> census.workloads().stream())
                .filter(part -> !activities.containsKey(part.name()))
                .forEach(part ->
                        progress.merge(part.name(), ActivityTracker.Progress.of(part), ActivityTracker.Progress::plus));
        activities.putAll(activity.observe(progress, nowNanos, work));
        return activities;
    }

    private static LiveWork workOf(List<SegmentWatch.Update> live, long nowNanos) {
        List<LiveWork.InFlight> ops = new ArrayList<>();
        Map<String, Double> steps = new HashMap<>();
        List<LiveWork.Running> running = new ArrayList<>();
        for (SegmentWatch.Update update : live) {
            SegmentContents contents = update.contents();
            Function<WorkloadId, String> names =
                    id -> update.segment().shownId(id).name();
            for (SegmentContents.OpenBracket open : contents.open()) {
                ops.add(LiveWork.InFlight.of(
                        names.apply(open.workload()),
                        open,
                        contents.census(),
                        Math.max(0, nowNanos - open.startNanos()) / 1e9));
            }
            for (SegmentContents.OpenStep open : contents.openSteps()) {
                steps.merge(names.apply(open.workload()), Math.max(0, nowNanos - open.startNanos()) / 1e9, Math::max);
            }
            for (Workload workload : contents.census().workloads()) {
                running.add(new LiveWork.Running(
                        names.apply(workload.id()),
                        workload.steps().steps() > 0,
                        contents.writer(),
                        workload.placement()));
            }
        }
        // One user's steps are no progress for another's requests.
        Map<String, LiveWork.Requests> requests = new HashMap<>();
        live.stream()
                .collect(Collectors.groupingBy(update -> update.segment().user))
                .values()
                .forEach(ofUser -> requests.putAll(requestsOf(ofUser, nowNanos)));
        return new LiveWork(ops, steps, requests, running);
    }

    private static Map<String, LiveWork.Requests> requestsOf(List<SegmentWatch.Update> ofOneUser, long nowNanos) {
        Map<WorkloadId, String> names = new HashMap<>();
        ofOneUser.forEach(update -> update.segment()
                .ownIds()
                .forEach(own -> names.put(own, update.segment().shownId(own).name())));
        return LiveWork.Requests.of(
                ofOneUser.stream().map(SegmentWatch.Update::contents).toList(),
                own -> names.getOrDefault(own, own.name()),
                _ -> nowNanos);
    }
}
