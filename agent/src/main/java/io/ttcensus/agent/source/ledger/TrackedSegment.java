package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.report.Period;
import io.ttcensus.agent.source.history.HeapSize;
import io.ttcensus.agent.source.history.Packed;
import io.ttcensus.agent.source.history.Piece;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of a segment that has not ended: its values, the names that its workloads are shown under, and
 * how much of each is in the history already. A workload's <i>own</i> id is the one that its process gave it.
 */
final class TrackedSegment {
    final String name;
    final String bootId;
    final Instant started;

    /** The segments that its writer pruned, as probes of version 1 recorded it. */
    final long pruned;

    Optional<Long> user;

    /** The latest time at which its process is known to have run. */
    Instant seen;

    /** Whether its values have ever been served. */
    boolean isCounted;

    /** What it took, or would have taken, when it was last looked at. */
    long heapBytes;

    private final Map<WorkloadId, Use> uses = new LinkedHashMap<>();
    private Optional<Packed> checkpoint;
    private Optional<Packed> inView;
    private @Nullable Loaded loaded;

    /** The slow steps of each workload's present stretch. The probe keeps fewer, and favours earlier ones that were worse. */
    private final Map<WorkloadId, StepLog> slowSteps = new HashMap<>();

    /** {@code inView} is what the live view took while the file was missing, and {@code shown} the rest, renamed. */
    private record Loaded(Census values, Census inView, Census shown) {}

    /**
     * One of its workloads.
     *
     * @param since when the present stretch began
     * @param inHistory the workload's values at that time, if it had any
     */
    record Use(String own, Clock clock, String shown, Instant since, Optional<Packed> inHistory) {
        WorkloadId ownId() {
            return WorkloadId.parse(own, clock);
        }

        WorkloadId shownId() {
            return WorkloadId.parse(shown, clock);
        }
    }

    record Saved(
            String bootId,
            Instant started,
            long pruned,
            Optional<Long> user,
            Instant seen,
            boolean isCounted,
            List<Use> uses,
            Optional<Packed> checkpoint,
            Optional<Packed> inView) {}

    /** What one workload has counted in its present stretch. The rows are subtracted only when they are asked for. */
    record Stretch(Use use, Workload values, StepLog slowSteps, HistoryEntry entry, long heapBytes) implements Piece {
        @Override
        public Workload counts() {
            Workload whole = values.with(withRecords(values.log(), slowSteps));
            return use.inHistory
                    .map(packed -> after(whole, packed.unpackOne()))
                    .orElse(whole)
                    .with(use.shownId());
        }
    }

    TrackedSegment(String name, String bootId, Instant started, long pruned) {
        this(
                name,
                new Saved(
                        bootId,
                        started,
                        pruned,
                        Optional.empty(),
                        started,
                        false,
                        List.of(),
                        Optional.empty(),
                        Optional.empty()));
    }

    TrackedSegment(String name, Saved saved) {
        this.name = name;
        bootId = saved.bootId;
        started = saved.started;
        pruned = saved.pruned;
        user = saved.user;
        seen = saved.seen;
        checkpoint = saved.checkpoint;
        inView = saved.inView;
        Stream.concat(Stream.of(checkpoint, inView), saved.uses.stream().map(Use::inHistory))
                .forEach(packed -> packed.ifPresent(Packed::check));
        heapBytes = checkpoint.map(Packed::heapBytes).orElse(0L);
        addNames(saved);
    }

    /** Takes the names that it lacks from a record that may be newer. */
    void addNames(Saved saved) {
        isCounted |= saved.isCounted;
        saved.uses.forEach(use -> uses.putIfAbsent(use.ownId(), use));
    }

    Saved saved() {
        return new Saved(
                bootId, started, pruned, user, seen, isCounted, List.copyOf(uses.values()), checkpoint, inView);
    }

    /** Without any counts. */
    Saved savedNames() {
        List<Use> names = uses.values().stream()
                .map(use -> new Use(use.own, use.clock, use.shown, use.since, Optional.empty()))
                .toList();
        return new Saved(bootId, started, pruned, user, started, isCounted, names, Optional.empty(), Optional.empty());
    }

    /** Names the workloads that are new, and returns whether there were any. */
    boolean name(List<WorkloadId> own, UnaryOperator<WorkloadId> naming) {
        int before = uses.size();
        for (WorkloadId id : own) {
            if (!uses.containsKey(id)) {
                uses.put(id, new Use(id.name(), id.clock(), naming.apply(id).name(), seen, Optional.empty()));
            }
        }
        return uses.size() > before;
    }

    Set<WorkloadId> ownIds() {
        return uses.keySet();
    }

    WorkloadId shownId(WorkloadId own) {
        return Objects.requireNonNull(uses.get(own)).shownId();
    }

    Stream<String> shownNames() {
        return uses.values().stream().map(Use::shown);
    }

    /** Under its own ids, unless they are not in memory. */
    Optional<Census> values() {
        return Optional.ofNullable(loaded).map(Loaded::values);
    }

    /** What it adds to the live view. */
    Optional<Census> shown() {
        return Optional.ofNullable(loaded).map(Loaded::shown);
    }

    /** The values as the store has them, which are a few minutes old at most. */
    Census unpackCheckpoint() {
        Census values = checkpoint.map(Packed::unpack).orElse(Census.EMPTY);
        values.workloads().forEach(each -> keepSlowSteps(each, true));
        return values;
    }

    /** The values must cover the last ones, and their workloads must have names. */
    void enter(Census values, boolean hasRoomForTimelines) {
        Loaded before = loaded;
        Census earlier = before == null ? inView.map(Packed::unpack).orElse(Census.EMPTY) : before.inView;
        loaded = new Loaded(
                values,
                earlier,
                values.map(each -> earlier.workload(each.id())
                        .map(then -> after(each, then))
                        .orElse(each)
                        .with(shownId(each.id()))));
        values.workloads().forEach(each -> keepSlowSteps(each, hasRoomForTimelines));
        isCounted = true;
    }

    private void keepSlowSteps(Workload values, boolean withTimelines) {
        StepLog kept = slowSteps.getOrDefault(values.id(), StepLog.NONE);
        if (values.log().slowCount() != kept.slowCount()) {
            StepLog log = withRecords(values.log(), kept);
            kept = new StepLog(log.slowCounts(), log.slowestFirst(), List.of(), List.of());
            slowSteps.put(values.id(), kept);
        }
        if (!withTimelines) {
            slowSteps.put(values.id(), kept.withOpsOf(_ -> false));
        }
    }

    /** Its process ran until then, or until its last step if that is later. No time in a segment is trusted past {@code now}. */
    void ranUntil(Instant then, Instant now) {
        Stream<Instant> events = then.equals(now)
                ? Stream.empty()
                : values().orElse(Census.EMPTY).workloads().stream().flatMap(each -> each.lastEvent().stream());
        Instant latest = Stream.concat(Stream.of(seen, then), events)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        seen = latest.isAfter(now) ? now : latest;
    }

    /** Frees its memory. What it served is then in its copy. */
    void unload() {
        loaded = null;
        slowSteps.clear();
    }

    /** Only slow steps keep their timelines. */
    void checkpoint() {
        values().ifPresent(values -> checkpoint = Optional.of(Packed.of(values.map(each -> {
            StepLog log = withRecords(each.log(), slowSteps.getOrDefault(each.id(), StepLog.NONE));
            Set<StepId> wanted =
                    log.slowAndTypical().stream().map(StepRecord::id).collect(Collectors.toSet());
            return each.with(log.withOpsOf(step -> wanted.contains(step.id())));
        }))));
    }

    /** Its workloads' present stretches, as if they ended then. */
    List<Stretch> stretches(Instant until, Set<WorkloadId> inStep) {
        return values().orElse(Census.EMPTY).workloads().stream()
                .map(values -> {
                    Use use = Objects.requireNonNull(uses.get(values.id()));
                    return new Stretch(
                            use,
                            values,
                            slowSteps.getOrDefault(values.id(), StepLog.NONE),
                            HistoryEntry.of(
                                    values.with(use.shownId()),
                                    user,
                                    new Period(use.since, until),
                                    inStep.contains(values.id())),
                            // The rows of the subtraction, and those of the values that it starts from.
                            2 * HeapSize.ofChipRows(values));
                })
                .toList();
    }

    /** The stretch is in the history, and the next one begins. */
    void advance(Stretch stretch) {
        Workload values = stretch.values;
        Use use = stretch.use;
        Packed counted = Packed.of(values.with(values.log().withOpsOf(_ -> false)));
        uses.put(values.id(), new Use(use.own, use.clock, use.shown, stretch.entry.ended(), Optional.of(counted)));
        slowSteps.put(values.id(), StepLog.ofCounts(values.log().slowCounts()));
    }

    /** Its file has vanished, and everything is in the view and the history. If the file comes back, only the rest counts. */
    void setMissing() {
        stretches(seen, Set.of()).forEach(this::advance);
        checkpoint();
        inView = checkpoint;
        unload();
    }

    private static Workload after(Workload now, Workload then) {
        return now.since(then).withEventsOf(now, then.lastEvent().orElse(Instant.EPOCH));
    }

    private static StepLog withRecords(StepLog log, StepLog more) {
        Map<StepId, StepRecord> records = new HashMap<>();
        Stream.concat(log.records().stream(), more.records().stream())
                .forEach(step -> records.merge(
                        step.id(), step, (first, second) -> first.ops().isEmpty() ? second : first));
        return new StepLog(log.slowCounts(), List.copyOf(records.values()), log.timings(), log.growth());
    }
}
