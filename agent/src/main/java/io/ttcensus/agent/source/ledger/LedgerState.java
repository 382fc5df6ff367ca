package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.source.history.Packed;
import io.ttcensus.agent.source.history.Piece;
import io.ttcensus.agent.source.history.Store;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.EndedHang;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.steps.Activity;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Everything that must outlast the agent for its counters never to fall or double, and the rules that change it. Segments go
 * by file name. Each change is put in the store, and it is for the caller to save that.
 */
final class LedgerState {
    private static final Store.Kind<TrackedSegment.Saved> OPEN = new Store.Kind<>("open", TrackedSegment.Saved.class);
    private static final Store.Kind<TrackedSegment.Saved> MISSING =
            new Store.Kind<>("missing", TrackedSegment.Saved.class);
    private static final int MAX_MISSING = 64;

    /** A host that loses power loses no more than this of its running workloads' history. */
    private static final Duration CHECKPOINT_PERIOD = Duration.ofMinutes(5);

    final Map<String, TrackedSegment> open = new LinkedHashMap<>();
    final SegmentFiles files;
    final LiveView view;
    final OpenEntries entries;
    final WorkloadNames names;
    final Store store;
    final Ledger.Time time;

    /** Segments that vanished unread, oldest first. The probe makes its file again, so they may come back. */
    private final SequencedMap<String, TrackedSegment> missing = new LinkedHashMap<>();

    private final Capacity capacity;
    private final Duration retain;
    private final Set<String> reduced = new HashSet<>();
    private final Set<TrackedSegment> changed = new HashSet<>();
    private Map<String, Activity> activities = Map.of();
    private long checkpointNanos;

    /** Loads what was saved. */
    LedgerState(Store store, Capacity capacity, Duration retain, Ledger.Time time) throws IOException {
        this.store = store;
        this.capacity = capacity;
        this.retain = retain;
        this.time = time;
        files = new SegmentFiles(store, time.bootId());
        view = new LiveView(store, capacity, new CounterStarts(store, time.wall()));
        entries = new OpenEntries(store, capacity.endedBytes() / 2);
        names = new WorkloadNames(view, open.values());
        checkpointNanos = time.nanos();
        if (files.load()) {
            view.load();
        } else {
            view.discardSaved();
        }
        entries.load();
        store.forEach(OPEN, (name, saved) -> open.put(name, new TrackedSegment(name, saved)));
        store.forEach(MISSING, (name, saved) -> missing.put(name, new TrackedSegment(name, saved)));
        missing.values().stream().filter(each -> !isOfThisBoot(each)).toList().forEach(this::bury);
    }

    void putAll() {
        files.putAll();
        view.putAll();
        entries.putAll();
        open.values().forEach(this::put);
        missing.forEach((name, segment) -> store.put(MISSING, name, segment.saved()));
    }

    void put(TrackedSegment segment) {
        store.put(OPEN, segment.name, segment.saved());
    }

    boolean isOfThisBoot(TrackedSegment segment) {
        return segment.bootId.equals(time.bootId());
    }

    /** Takes in what an earlier agent noted beside a segment's copy, which it may not have been able to save. */
    void adopt(String name, TrackedSegment.Saved noted) {
        Optional<TrackedSegment> known = known(name);
        if (known.isPresent()) {
            known.get().addNames(noted);
        } else if (!files.hasEnded(name)) {
            add(new TrackedSegment(name, noted));
        }
    }

    Optional<TrackedSegment> known(String name) {
        return Optional.ofNullable(open.get(name)).or(() -> Optional.ofNullable(missing.get(name)));
    }

    /** The segment of that name, which is tracked from now on if it is new. */
    TrackedSegment track(String name, Instant started, long pruned) {
        TrackedSegment back = missing.remove(name);
        if (back != null) {
            store.remove(MISSING, name);
            open.put(name, back);
            put(back);
        }
        TrackedSegment known = open.get(name);
        return known != null ? known : add(new TrackedSegment(name, time.bootId(), started, pruned));
    }

    TrackedSegment add(TrackedSegment segment) {
        open.put(segment.name, segment);
        files.count(new Shortfall(isOfThisBoot(segment) ? segment.pruned : 0, 0, 0));
        put(segment);
        return segment;
    }

    void name(TrackedSegment segment, List<WorkloadId> own) {
        if (segment.name(own, id -> names.choose(id, segment))) {
            put(segment);
        }
    }

    /** The values must cover the segment's last ones. */
    void enter(TrackedSegment segment, Census values, boolean hasRoomForTimelines) {
        name(segment, values.workloads().stream().map(Workload::id).toList());
        boolean wasCounted = segment.isCounted;
        segment.enter(values, hasRoomForTimelines);
        changed.add(segment);
        if (!wasCounted) {
            put(segment);
        }
        if (isOfThisBoot(segment)) {
            segment.shown().orElseThrow().workloads().forEach(workload -> view.start(workload.id(), segment.started));
        }
    }

    /** What the workloads were doing at the end of a poll, by name. */
    void observed(Map<String, Activity> latest) {
        activities = latest;
    }

    /**
     * Moves a segment's values into the history and the view. {@code inFlight} has the own ids that had a descriptor or a step
     * in flight. A hang between steps leaves neither, so the last poll says whether there was one.
     */
    void end(TrackedSegment segment, Set<WorkloadId> inFlight) {
        Set<WorkloadId> inStep = new HashSet<>(inFlight);
        segment.ownIds().stream()
                .filter(own -> hangOf(segment, segment.shownId(own)).isPresent())
                .forEach(inStep::add);
        fold(segment, inStep);
        files.end(
                segment.name,
                segment.values().orElse(Census.EMPTY).workloads().stream()
                        .flatMap(each -> each.log().records().stream())
                        .anyMatch(step -> !step.ops().isEmpty()));
    }

    private Optional<EndedHang> hangOf(TrackedSegment segment, WorkloadId shown) {
        return Optional.ofNullable(activities.get(shown.name()))
                .filter(last -> last.state() == Activity.State.HUNG)
                .flatMap(Activity::hang)
                .map(hang -> new EndedHang(segment.seen, hang.cause()));
    }

    /** For a segment that has vanished. Its last known values count, and anything later is lost unless it comes back. */
    void lose(TrackedSegment segment) {
        fold(segment, Set.of());
        if (!isOfThisBoot(segment)) {
            files.end(segment.name);
            return;
        }
        files.count(new Shortfall(0, 0, 1));
        segment.setMissing();
        missing.put(segment.name, segment);
        store.put(MISSING, segment.name, segment.saved());
        if (missing.size() > MAX_MISSING) {
            bury(Objects.requireNonNull(missing.firstEntry()).getValue());
        }
    }

    private void bury(TrackedSegment segment) {
        missing.remove(segment.name);
        store.remove(MISSING, segment.name);
        files.end(segment.name);
    }

    private void fold(TrackedSegment segment, Set<WorkloadId> inStep) {
        open.remove(segment.name);
        changed.remove(segment);
        store.remove(OPEN, segment.name);
        names.ended(segment);
        Census shown = segment.shown().orElse(Census.EMPTY);
        for (TrackedSegment.Stretch stretch : segment.stretches(segment.seen, inStep)) {
            Optional<EndedHang> hang = hangOf(segment, stretch.use().shownId())
                    .filter(_ -> stretch.entry().endedInStep());
            Workload counts = stretch.counts().with(hang);
            Piece.Held part = Piece.Held.of(
                    counts,
                    segment.user,
                    stretch.entry().period(),
                    stretch.entry().endedInStep());
            if (!counts.isBlank() || part.entry().endedInStep()) {
                entries.add(part, counts.clock());
            }
            if (isOfThisBoot(segment)) {
                Workload whole = shown.workload(counts.id()).orElseThrow().with(hang);
                view.add(whole, whole.equals(counts) ? part.packed() : Packed.of(whole));
            }
        }
        Set<String> running = runningNames();
        segment.shownNames()
                .filter(name -> isOfThisBoot(segment) && !running.contains(name))
                .forEach(name -> view.end(name, view.nextEnd(time.nanos())));
    }

    private Set<String> runningNames() {
        return open.values().stream().flatMap(TrackedSegment::shownNames).collect(Collectors.toSet());
    }

    /** For after loading: a name runs if a segment has it, and only then. */
    void findRunningNames() {
        Set<String> running = runningNames();
        view.runningNames().stream()
                .filter(name -> !running.contains(name))
                .forEach(name -> view.end(name, view.nextEnd(time.nanos())));
    }

    boolean isViewTooLarge() {
        return view.bytes() > capacity.endedBytes();
    }

    void trimView() {
        reduced.addAll(
                view.trim(retain.isZero() ? Long.MIN_VALUE : time.nanos() - retain.toNanos(), this::runningValuesOf));
    }

    private Optional<List<Workload>> runningValuesOf(String name) {
        List<Workload> values = new ArrayList<>();
        for (TrackedSegment segment : open.values()) {
            if (segment.shown().isEmpty()
                    && segment.isCounted
                    && segment.shownNames().anyMatch(name::equals)) {
                return Optional.empty();
            }
            segment.shown().flatMap(census -> census.workload(name)).ifPresent(values::add);
        }
        return Optional.of(values);
    }

    /** The names that have lost rows since the last call. */
    Set<String> takeReduced() {
        Set<String> all = Set.copyOf(reduced);
        reduced.clear();
        return all;
    }

    void endPoll() {
        names.endPoll();
        trimView();
        // While the disk is full, running workloads get longer entries rather than fill the heap.
        entries.endDue(open.values(), time.wall().instant(), store.unsavedBytes() < capacity.endedBytes() / 2)
                .forEach(this::checkpoint);
        if (time.nanos() - checkpointNanos > CHECKPOINT_PERIOD.toNanos()) {
            checkpointAll();
        }
    }

    void checkpointAll() {
        List.copyOf(changed).forEach(this::checkpoint);
        checkpointNanos = time.nanos();
    }

    /** Puts a running segment's values in the store. */
    void checkpoint(TrackedSegment segment) {
        segment.checkpoint();
        put(segment);
        changed.remove(segment);
    }
}
