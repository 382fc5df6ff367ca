package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.source.history.HeapSize;
import io.ttcensus.agent.source.history.Packed;
import io.ttcensus.agent.source.history.Store;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Totals;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What the scrape shows of ended processes, by name. It is a bounded cache: the newest workloads keep their rows, older
 * ones are shrunk to their {@link Totals}, and the oldest are forgotten. The history has them all whole. Every change is
 * put in the store, so that a restart shows the same. Times are on the monotonic clock.
 */
final class LiveView {
    private static final Store.Kind<Head> HEAD = new Store.Kind<>("name", Head.class);
    private static final Store.Kind<Part> PART = new Store.Kind<>("rows", Part.class);
    private static final Store.Kind<SavedTotals> TOTALS = new Store.Kind<>("totals", SavedTotals.class);
    private static final Store.Kind<Long> FORGOTTEN = new Store.Kind<>("forgotten", Long.class);

    /** The latest workloads to end stay whole under any cap. A job has three: its decode, its prefill and its other ops. */
    private static final int ALWAYS_WHOLE = 3;

    private static final int TOTALS_WITH_STEPS = 64;

    final CounterStarts starts;

    private final Store store;
    private final Capacity capacity;

    /** Each name that has rows or a process, in the order first seen. One that has come back also has totals. */
    private final Map<String, Whole> whole = new LinkedHashMap<>();

    private final Map<String, Shrunk> shrunk = new HashMap<>();
    private final Set<String> reduced = new HashSet<>();
    private long forgotten;
    private long lastOrder;
    private long lastEndNanos;
    private long bytes;
    private boolean hasChanged = true;
    private long firstEndNanos = Long.MAX_VALUE;
    private @Nullable Shown shown;

    /**
     * The view at one moment.
     *
     * @param whole with a blank workload for a name that has only running processes
     * @param endedNanos when each of those ended, if it has, the newest first
     * @param shrunk the newest first
     */
    record Shown(Census whole, SequencedMap<String, Long> endedNanos, List<Workload> shrunk, long forgotten) {}

    record Head(Clock clock, long order, Optional<Long> endedNanos, long heapBytes) {}

    /** An ending is appended to a name's parts, so that it costs what it counted. A heap too small for the rows takes the totals. */
    record Part(Packed rows, Packed totals) {}

    record SavedTotals(long endedNanos, Packed totals, Optional<Packed> withSteps) {}

    private record Shrunk(Workload totals, long endedNanos) {}

    private static final class Whole {
        final long order;
        Workload counts;
        Optional<Long> endedNanos = Optional.empty();
        long bytes;
        long appendedBytes;
        int series = -1;

        Whole(WorkloadId id, long order) {
            this.order = order;
            counts = Workload.of(id, Map.of(), Steps.NONE);
        }

        long ended() {
            return endedNanos.orElse(Long.MAX_VALUE);
        }
    }

    LiveView(Store store, Capacity capacity, CounterStarts starts) {
        this.starts = starts;
        this.store = store;
        this.capacity = capacity;
    }

    /** After a reboot, every counter starts at zero. */
    void discardSaved() throws IOException {
        starts.discardSaved();
        for (Store.Kind<?> kind : List.of(HEAD, PART, TOTALS, FORGOTTEN)) {
            store.forEach(kind, (name, _) -> store.remove(kind, name));
        }
    }

    /** It unpacks only what fits, since the heap may be smaller than it was. */
    void load() throws IOException {
        starts.load();
        List<Map.Entry<String, Head>> heads = new ArrayList<>();
        store.forEach(HEAD, (name, head) -> heads.add(Map.entry(name, head)));
        heads.sort(Comparator.comparingLong(each -> each.getValue().order));
        for (Map.Entry<String, Head> each : heads) {
            lastOrder = each.getValue().order;
            Whole one = new Whole(WorkloadId.parse(each.getKey(), each.getValue().clock), lastOrder);
            one.endedNanos = each.getValue().endedNanos;
            one.bytes = each.getValue().heapBytes;
            whole.put(each.getKey(), one);
        }
        Set<String> tooLarge = new HashSet<>();
        for (Whole one : newestFirst(_ -> true)) {
            if (bytes + one.bytes > (one.endedNanos.isEmpty() ? mostForOneRunning() : capacity.endedBytes())) {
                tooLarge.add(one.counts.name());
                one.bytes = 0;
            }
            bytes += one.bytes;
        }
        store.forEach(PART, (name, part) -> {
            Whole one = named(name);
            one.appendedBytes += one.counts.isBlank() ? 0 : part.rows.heapBytes();
            one.counts = one.counts.plus((tooLarge.contains(name) ? part.totals : part.rows).unpackOne());
        });
        long[] leftBytes = {capacity.endedBytes() - bytes};
        store.forEach(TOTALS, (name, saved) -> {
            Optional<Packed> withSteps = saved.withSteps.filter(each -> each.heapBytes() <= leftBytes[0]);
            leftBytes[0] -= withSteps.map(Packed::heapBytes).orElse(0L);
            shrunk.put(name, new Shrunk(withSteps.orElse(saved.totals).unpackOne(), saved.endedNanos));
        });
        store.forEach(FORGOTTEN, (_, count) -> forgotten = count);
        tooLarge.forEach(name -> shrink(named(name)));
    }

    void putAll() {
        starts.putAll();
        whole.values().forEach(one -> replace(one, one.counts));
        List.copyOf(shrunk.values()).forEach(this::keep);
        addForgotten(0);
    }

    Optional<Clock> clockOf(String name) {
        return Optional.ofNullable(whole.get(name))
                .map(one -> one.counts)
                .or(() -> Optional.ofNullable(shrunk.get(name)).map(Shrunk::totals))
                .map(Workload::clock);
    }

    /** A process that began at that time counts under the name. */
    void start(WorkloadId id, Instant began) {
        if (!whole.containsKey(id.name())) {
            if (shrunk.containsKey(id.name())) {
                starts.beginRows(id.name());
            } else {
                starts.begin(id.name(), began);
            }
        }
        start(id);
    }

    private void start(WorkloadId id) {
        Whole one = whole.get(id.name());
        if (one == null || one.endedNanos.isPresent()) {
            one = whole.computeIfAbsent(id.name(), _ -> new Whole(id, ++lastOrder));
            one.endedNanos = Optional.empty();
            putHead(one);
        }
    }

    /** Adds what an ended process counted. */
    void add(Workload counts, Packed packed) {
        start(counts.id());
        Whole one = named(counts.name());
        one.appendedBytes += one.counts.isBlank() ? 0 : packed.heapBytes();
        set(one, one.counts.plus(counts));
        if (one.appendedBytes > 2 * one.bytes) {
            replace(one, one.counts);
        } else {
            store.append(PART, counts.name(), new Part(packed, Packed.of(Totals.bare(counts))));
        }
    }

    /** Adds totals that an earlier release kept. */
    void addTotals(Workload totals, long endedNanos) {
        Optional<Workload> earlier =
                Optional.ofNullable(shrunk.get(totals.name())).map(Shrunk::totals);
        keep(new Shrunk(Totals.since(earlier, totals), endedNanos));
    }

    void addForgotten(long count) {
        forgotten += count;
        store.put(FORGOTTEN, "", forgotten);
    }

    /** The name's last process has ended. */
    void end(String name, long nanos) {
        Whole one = whole.get(name);
        if (one != null) {
            one.endedNanos = Optional.of(Math.max(0, nanos));
            putHead(one);
        }
    }

    /** A time for an ending that is later than that of the last, so that those of one poll keep their order. */
    long nextEnd(long nowNanos) {
        lastEndNanos = Math.max(nowNanos, lastEndNanos + 1);
        return lastEndNanos;
    }

    Set<String> runningNames() {
        return newestFirst(one -> one.endedNanos.isEmpty()).stream()
                .map(one -> one.counts.name())
                .collect(Collectors.toSet());
    }

    long bytes() {
        return bytes;
    }

    /**
     * Makes it fit, and forgets what ended before {@code oldestNanos}.
     *
     * @param running what a name's running processes have counted, if that is known
     * @return the names that have lost rows since the last call
     */
    Set<String> trim(long oldestNanos, Function<String, Optional<List<Workload>>> running) {
        if (hasChanged || firstEndNanos < oldestNanos) {
            newestFirst(one -> one.ended() < oldestNanos).forEach(one -> forget(one.counts.name()));
            long leftBytes = capacity.endedBytes() - Math.min(capacity.endedBytes() / 2, trimRunning(running));
            trimTotals(trimEnded(leftBytes), oldestNanos);
            firstEndNanos = LongStream.concat(
                            whole.values().stream().mapToLong(Whole::ended),
                            endedTotals().stream().mapToLong(Shrunk::endedNanos))
                    .min()
                    .orElse(Long.MAX_VALUE);
            hasChanged = false;
        }
        Set<String> names = Set.copyOf(reduced);
        reduced.clear();
        return names;
    }

    /** Finished runs of running workloads may use half of the bytes, and the largest is reduced first. Returns what they use. */
    private long trimRunning(Function<String, Optional<List<Workload>>> running) {
        List<Whole> largestFirst = new ArrayList<>(newestFirst(one -> one.endedNanos.isEmpty()));
        largestFirst.sort(Comparator.comparingLong(one -> -one.bytes));
        long taken = largestFirst.stream().mapToLong(one -> one.bytes).sum();
        for (Whole one : largestFirst) {
            if (taken > capacity.endedBytes() / 2) {
                taken -= one.bytes;
                running.apply(one.counts.name())
                        .map(inUse -> new UnusedRows(inUse).mergedIn(one.counts))
                        .filter(merged -> HeapSize.of(merged) < one.bytes)
                        .ifPresent(merged -> {
                            replace(one, merged);
                            reduced.add(merged.name());
                        });
                if (one.bytes > mostForOneRunning()) {
                    shrink(one);
                }
                taken += one.bytes;
            }
        }
        return taken;
    }

    /** What is left after merging is normally no more than the running processes have, whose estimate covers it. */
    private long mostForOneRunning() {
        return 2 * capacity.endedBytes();
    }

    /** Shrinks the oldest until the rest fit. One that could never fit shrinks alone. Returns the bytes that are left. */
    private long trimEnded(long mostBytes) {
        newestFirst(one -> one.endedNanos.isPresent() && one.bytes > mostBytes).forEach(this::shrink);
        List<Whole> ended = newestFirst(one -> one.endedNanos.isPresent());
        long leftBytes = mostBytes;
        long series = 0;
        int kept = 0;
        for (Whole one : ended) {
            one.series = one.series < 0 ? capacity.seriesOf().applyAsInt(one.counts) : one.series;
            series += one.series;
            if (one.bytes > leftBytes
                    || (kept >= ALWAYS_WHOLE
                            && series > capacity.seriesLeftAfter(shrunk.size() + ended.size() - kept - 1))) {
                break;
            }
            leftBytes -= one.bytes;
            kept++;
        }
        ended.subList(kept, ended.size()).forEach(this::shrink);
        return leftBytes;
    }

    private void trimTotals(long mostBytes, long oldestNanos) {
        int kept = 0;
        for (Shrunk one : endedTotals()) {
            if (one.endedNanos < oldestNanos) {
                forget(one.totals.name());
            } else if (++kept > capacity.mostTotals()) {
                forget(one.totals.name());
                addForgotten(1);
            }
        }
        long leftBytes = mostBytes;
        int withSteps = 0;
        for (Shrunk one : totalsNewestFirst()) {
            leftBytes -= HeapSize.of(one.totals.log());
            if (!one.totals.log().records().isEmpty() && (++withSteps > TOTALS_WITH_STEPS || leftBytes < 0)) {
                keep(new Shrunk(Totals.bare(one.totals), one.endedNanos));
            }
        }
    }

    Shown shown() {
        if (shown == null) {
            SequencedMap<String, Long> endedNanos = new LinkedHashMap<>();
            newestFirst(one -> one.endedNanos.isPresent())
                    .forEach(one -> endedNanos.put(one.counts.name(), one.ended()));
            shown = new Shown(
                    new Census(whole.values().stream().map(one -> one.counts).toList()),
                    endedNanos,
                    totalsNewestFirst().stream().map(Shrunk::totals).toList(),
                    forgotten);
        }
        return shown;
    }

    /** Those that are running come first. */
    private List<Whole> newestFirst(Predicate<Whole> wanted) {
        return whole.values().stream()
                .filter(wanted)
                .sorted(Comparator.comparingLong(Whole::ended))
                .toList()
                .reversed();
    }

    private List<Shrunk> totalsNewestFirst() {
        return shrunk.values().stream()
                .sorted(Comparator.comparingLong(Shrunk::endedNanos).reversed())
                .toList();
    }

    /** Without those of names that have come back. */
    private List<Shrunk> endedTotals() {
        return totalsNewestFirst().stream()
                .filter(one -> !whole.containsKey(one.totals.name()))
                .toList();
    }

    private Whole named(String name) {
        return Optional.ofNullable(whole.get(name))
                .orElseThrow(() -> new BadJsonException("it has rows without a name"));
    }

    private void shrink(Whole one) {
        addTotals(one.counts, one.endedNanos.orElse(0L));
        if (one.endedNanos.isPresent()) {
            dropRows(one.counts.name());
        } else {
            replace(one, Workload.of(one.counts.id(), Map.of(), Steps.NONE));
            starts.beginRows(one.counts.name());
            reduced.add(one.counts.name());
        }
    }

    private void forget(String name) {
        dropRows(name);
        starts.forget(name);
        shrunk.remove(name);
        store.remove(TOTALS, name);
    }

    private void dropRows(String name) {
        Whole one = whole.remove(name);
        if (one != null) {
            bytes -= one.bytes;
            store.remove(HEAD, name);
            store.remove(PART, name);
            reduced.add(name);
        }
        changed();
    }

    private void keep(Shrunk one) {
        shrunk.put(one.totals.name(), one);
        store.put(
                TOTALS,
                one.totals.name(),
                new SavedTotals(
                        one.endedNanos,
                        Packed.of(Totals.bare(one.totals)),
                        Optional.of(one.totals)
                                .filter(totals -> !totals.log().records().isEmpty())
                                .map(Packed::of)));
        changed();
    }

    private void replace(Whole one, Workload counts) {
        set(one, counts);
        one.appendedBytes = 0;
        store.put(PART, counts.name(), new Part(Packed.of(counts), Packed.of(Totals.bare(counts))));
    }

    private void set(Whole one, Workload counts) {
        bytes -= one.bytes;
        one.counts = counts;
        one.bytes = HeapSize.of(counts);
        one.series = -1;
        bytes += one.bytes;
        putHead(one);
    }

    private void putHead(Whole one) {
        store.put(HEAD, one.counts.name(), new Head(one.counts.clock(), one.order, one.endedNanos, one.bytes));
        changed();
    }

    private void changed() {
        hasChanged = true;
        shown = null;
    }
}
