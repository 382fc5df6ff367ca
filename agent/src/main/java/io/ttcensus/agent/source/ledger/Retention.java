package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Totals;
import io.ttcensus.census.model.Workload;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the sum of the ended segments within bounds: by age, series, cells, number and by the ops of their steps. */
final class Retention {
    static final int MOST_SHRUNK = 10_000;

    /** The last to end stay whole under any cap, so that a job can be looked at: a decode, its prefill and its other ops. */
    private static final int SPARED = 3;

    private final Room room;
    private final Map<String, Long> idleSinceNanos;
    private final Map<String, Long> seriesTaken = new HashMap<>();
    private final Map<String, Folded.Shrunk> shrunk = new LinkedHashMap<>();
    private final Set<String> removed = new HashSet<>();
    private final Set<String> shrunkWithSteps = new LinkedHashSet<>();
    private Census whole;
    private long forgotten;
    private @Nullable List<Folded.Shrunk> listed;
    private boolean hasGrown = true;
    private boolean hasMerged;

    Retention(Folded folded, Room room) {
        this.room = room;
        whole = folded.whole();
        idleSinceNanos = new HashMap<>(folded.idleSinceNanos());
        forgotten = folded.forgotten();
        folded.shrunk().forEach(this::keep);
    }

    Folded folded() {
        if (listed == null) {
            listed = List.copyOf(shrunk.values());
        }
        return new Folded(whole, Map.copyOf(idleSinceNanos), listed, forgotten);
    }

    /** Which clock has a name is settled when it is first seen, and not by which process ends first. */
    void name(Census census) {
        for (Workload workload : census.workloads()) {
            if (whole.workload(workload.id()).isEmpty()) {
                Folded.Shrunk earlier = shrunk.get(workload.name());
                whole = whole.plus((earlier == null ? Census.EMPTY : earlier.totals())
                        .plus(Census.of(workload).blank())
                        .blank());
            }
        }
    }

    void add(Census census) {
        name(census);
        whole = whole.plus(census);
        census.workloads().forEach(workload -> seriesTaken.remove(workload.name()));
        hasGrown = true;
    }

    /** Notes who has no process, and forgets those that have had none for {@code retain}, unless that is zero. */
    void age(Set<String> active, long nowNanos, Duration retain) {
        for (Workload workload : whole.workloads()) {
            if (active.contains(workload.name())) {
                idleSinceNanos.remove(workload.name());
            } else {
                hasGrown |= idleSinceNanos.putIfAbsent(workload.name(), nowNanos) == null;
            }
        }
        if (retain.isZero()) {
            return;
        }
        long oldestNanos = nowNanos - retain.toNanos();
        List<String> expired = Stream.concat(
                        shrunk.values().stream()
                                .takeWhile(each -> each.idleSinceNanos() < oldestNanos)
                                .map(Folded.Shrunk::name)
                                .filter(name -> whole.workload(name).isEmpty()),
                        idleSinceNanos.entrySet().stream()
                                .filter(idle -> idle.getValue() < oldestNanos)
                                .map(Map.Entry::getKey))
                .toList();
        expired.forEach(this::forget);
    }

    /** Marks when a name's last process ended. It counts as running again if {@link #age} finds another. */
    void ended(String name, long nowNanos) {
        idleSinceNanos.put(name, nowNanos);
    }

    /**
     * Shrinks the oldest until the rest fit. All clocks of a name go together, or the one that stayed would take over the
     * other's series.
     *
     * @param running the values of the processes that have not ended
     */
    void trim(Collection<Census> running) {
        if (!hasGrown) {
            return;
        }
        hasGrown = false;
        trimRunningNames(running);
        if (Room.cellsOf(whole) > room.endedCells()) {
            idleNames().stream()
                    .filter(name -> Room.cellsOf(whole.only(name)) > room.endedCells())
                    .forEach(this::shrink);
        }
        List<String> idle = idleNames();
        long taken = idle.stream().mapToLong(this::takenBy).sum();
        for (int i = 0; i < idle.size(); i++) {
            boolean hasTooManySeries = i < idle.size() - SPARED && taken > room.leftBeside(shrunk.size());
            if (!hasTooManySeries && Room.cellsOf(whole) <= room.endedCells()) {
                break;
            }
            taken -= takenBy(idle.get(i));
            shrink(idle.get(i));
        }
        while (shrunk.size() > MOST_SHRUNK) {
            forget(shrunk.keySet().stream()
                    .filter(name -> whole.workload(name).isEmpty())
                    .findFirst()
                    .orElseThrow());
            forgotten++;
        }
        trimSteps();
    }

    /** The names that have lost rows since the last call. */
    Set<String> takeRemoved() {
        Set<String> names = Set.copyOf(removed);
        removed.clear();
        return names;
    }

    /** Whether rows have been merged since the last call. */
    boolean takeMerged() {
        boolean was = hasMerged;
        hasMerged = false;
        return was;
    }

    private List<String> idleNames() {
        return new Folded(whole, idleSinceNanos, List.of(), 0)
                .idle().stream().map(Workload::name).distinct().toList();
    }

    /** What ended under names that still have a process gets half of the cells. The largest name gives way first. */
    private void trimRunningNames(Collection<Census> running) {
        Census busy = whole.without(idleSinceNanos.keySet());
        long over = Room.cellsOf(busy) - room.endedCells() / 2;
        Iterator<String> names = busy.workloads().stream()
                .sorted(Comparator.comparingLong(workload -> -Room.cellsOf(Census.of(workload))))
                .map(Workload::name)
                .distinct()
                .iterator();
        while (over > 0 && names.hasNext()) {
            over -= mergeUnusedRows(names.next(), running);
        }
    }

    /** Returns how many cells that frees. */
    private long mergeUnusedRows(String name, Collection<Census> running) {
        Set<Key> inUse = new HashSet<>();
        running.stream()
                .flatMap(census -> census.only(name).workloads().stream())
                .forEach(workload -> workload.tallies().forEach((deviceKey, _) -> inUse.add(deviceKey.key())));
        Census merged = whole.only(name).map(workload -> UnusedRows.merged(workload, inUse));
        long freed = Room.cellsOf(whole.only(name)) - Room.cellsOf(merged);
        if (freed > 0) {
            whole = whole.map(workload -> merged.workload(workload.id()).orElse(workload));
            seriesTaken.remove(name);
            removed.add(name);
            hasMerged = true;
        }
        return freed;
    }

    private long takenBy(String name) {
        return seriesTaken.computeIfAbsent(name, _ -> room.takenBy(whole.only(name)));
    }

    private void shrink(String name) {
        Folded.Shrunk earlier = shrunk.get(name);
        Census totals = (earlier == null ? Census.EMPTY : earlier.totals())
                .plus(whole.only(name))
                .map(Totals::of);
        long since = idleSinceNanos.getOrDefault(name, 0L);
        forget(name);
        keep(new Folded.Shrunk(name, totals, since));
    }

    private void keep(Folded.Shrunk one) {
        shrunk.put(one.name(), one);
        listed = null;
        if (one.totals().workloads().stream()
                .anyMatch(workload -> !workload.log().records().isEmpty())) {
            shrunkWithSteps.add(one.name());
        } else {
            shrunkWithSteps.remove(one.name());
        }
    }

    private void forget(String name) {
        whole = whole.without(Set.of(name));
        idleSinceNanos.remove(name);
        seriesTaken.remove(name);
        shrunk.remove(name);
        shrunkWithSteps.remove(name);
        listed = null;
        removed.add(name);
    }

    private void trimSteps() {
        StepBudget budget = new StepBudget();
        IdentityHashMap<Workload, Workload> trimmed = new IdentityHashMap<>();
        whole.workloads().reversed().stream()
                .sorted(Comparator.comparing(
                                (Workload workload) -> idleSinceNanos.getOrDefault(workload.name(), Long.MAX_VALUE))
                        .reversed())
                .forEachOrdered(workload -> trimmed.put(workload, budget.ofWhole(workload)));
        whole = whole.map(workload -> trimmed.getOrDefault(workload, workload));
        for (String name : List.copyOf(shrunkWithSteps).reversed()) {
            Folded.Shrunk one = Objects.requireNonNull(shrunk.get(name));
            keep(new Folded.Shrunk(name, one.totals().map(budget::ofTotals), one.idleSinceNanos()));
        }
    }
}
