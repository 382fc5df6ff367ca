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

/** Keeps the sum of the ended segments within bounds: on age, series, per-chip rows, the number of workloads, and the ops in timelines. */
final class Retention {
    static final int MAX_SHRUNK = 10_000;

    /** The latest workloads to end stay whole under any cap. A job has three: its decode, its prefill and its other ops. */
    private static final int ALWAYS_KEPT = 3;

    private final Capacity capacity;
    private final Map<String, Long> idleSinceNanos;
    private final Map<String, Long> seriesTaken = new HashMap<>();
    private final Map<String, EndedTotals.Shrunk> shrunk = new LinkedHashMap<>();
    private final Set<String> removed = new HashSet<>();
    private final Set<String> shrunkWithSteps = new LinkedHashSet<>();
    private Census whole;
    private long forgotten;
    private @Nullable List<EndedTotals.Shrunk> listed;
    private boolean hasGrown = true;

    Retention(EndedTotals endedTotals, Capacity capacity) {
        this.capacity = capacity;
        whole = endedTotals.whole();
        idleSinceNanos = new HashMap<>(endedTotals.idleSinceNanos());
        forgotten = endedTotals.forgotten();
        endedTotals.shrunk().forEach(this::keep);
    }

    EndedTotals endedTotals() {
        if (listed == null) {
            listed = List.copyOf(shrunk.values());
        }
        return new EndedTotals(whole, Map.copyOf(idleSinceNanos), listed, forgotten);
    }

    /** A name belongs to the clock that it is first seen with, whichever process ends first. */
    void name(Census census) {
        for (Workload workload : census.workloads()) {
            if (whole.workload(workload.id()).isEmpty()) {
                EndedTotals.Shrunk earlier = shrunk.get(workload.name());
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

    /** Notes which workloads have no process, and forgets those that have had none for {@code retain}, unless that is zero. */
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
                                .map(EndedTotals.Shrunk::name)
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
     * @return whether rows of a running workload were merged
     */
    boolean trim(Collection<Census> running) {
        if (!hasGrown) {
            return false;
        }
        hasGrown = false;
        boolean merged = trimRunningNames(running) > 0;
        if (Capacity.chipRowsOf(whole) > capacity.endedChipRows()) {
            idleNames().stream()
                    .filter(name -> Capacity.chipRowsOf(whole.only(name)) > capacity.endedChipRows())
                    .forEach(this::shrink);
        }
        List<String> idle = idleNames();
        long taken = idle.stream().mapToLong(this::takenBy).sum();
        for (int i = 0; i < idle.size(); i++) {
            boolean hasTooManySeries = i < idle.size() - ALWAYS_KEPT && taken > capacity.seriesLeftAfter(shrunk.size());
            if (!hasTooManySeries && Capacity.chipRowsOf(whole) <= capacity.endedChipRows()) {
                break;
            }
            taken -= takenBy(idle.get(i));
            shrink(idle.get(i));
        }
        while (shrunk.size() > MAX_SHRUNK) {
            forget(shrunk.keySet().stream()
                    .filter(name -> whole.workload(name).isEmpty())
                    .findFirst()
                    .orElseThrow());
            forgotten++;
        }
        trimSteps();
        return merged;
    }

    /** The names that have lost rows since the last call. */
    Set<String> takeRemoved() {
        Set<String> names = Set.copyOf(removed);
        removed.clear();
        return names;
    }

    private List<String> idleNames() {
        return new EndedTotals(whole, idleSinceNanos, List.of(), 0)
                .idle().stream().map(Workload::name).distinct().toList();
    }

    /** Finished runs of active workloads may use half of the row budget. The largest workload is reduced first. */
    private long trimRunningNames(Collection<Census> running) {
        Census busy = whole.without(idleSinceNanos.keySet());
        long over = Capacity.chipRowsOf(busy) - capacity.endedChipRows() / 2;
        Iterator<String> names = busy.workloads().stream()
                .sorted(Comparator.comparingLong(workload -> -Capacity.chipRowsOf(Census.of(workload))))
                .map(Workload::name)
                .distinct()
                .iterator();
        long freed = 0;
        while (freed < over && names.hasNext()) {
            freed += mergeUnusedRows(names.next(), running);
        }
        return freed;
    }

    /** Returns how many per-chip rows that frees. */
    private long mergeUnusedRows(String name, Collection<Census> running) {
        Set<Key> inUse = new HashSet<>();
        running.stream()
                .flatMap(census -> census.only(name).workloads().stream())
                .forEach(workload -> workload.tallies().forEach((deviceKey, _) -> inUse.add(deviceKey.key())));
        Census merged = whole.only(name).map(workload -> UnusedRows.merged(workload, inUse));
        long freed = Capacity.chipRowsOf(whole.only(name)) - Capacity.chipRowsOf(merged);
        if (freed > 0) {
            whole = whole.map(workload -> merged.workload(workload.id()).orElse(workload));
            seriesTaken.remove(name);
            removed.add(name);
        }
        return freed;
    }

    private long takenBy(String name) {
        return seriesTaken.computeIfAbsent(name, _ -> capacity.takenBy(whole.only(name)));
    }

    private void shrink(String name) {
        EndedTotals.Shrunk earlier = shrunk.get(name);
        Census totals = (earlier == null ? Census.EMPTY : earlier.totals())
                .plus(whole.only(name))
                .map(Totals::of);
        long since = idleSinceNanos.getOrDefault(name, 0L);
        forget(name);
        keep(new EndedTotals.Shrunk(name, totals, since));
    }

    private void keep(EndedTotals.Shrunk one) {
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
            EndedTotals.Shrunk one = Objects.requireNonNull(shrunk.get(name));
            keep(new EndedTotals.Shrunk(name, one.totals().map(budget::ofTotals), one.idleSinceNanos()));
        }
    }
}
