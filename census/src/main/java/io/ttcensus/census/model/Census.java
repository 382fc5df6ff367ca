package io.ttcensus.census.model;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Workloads in the order first seen, one for each name and clock. */
public record Census(List<Workload> workloads) {
    public static final Census EMPTY = new Census(List.of());

    /** Workloads of the same name and clock are added up. */
    public Census {
        Map<WorkloadId, Workload> merged = new LinkedHashMap<>();
        workloads.forEach(workload -> merged.merge(workload.id(), workload, Workload::plus));
        workloads = List.copyOf(merged.values());
    }

    public static Census of(Workload... workloads) {
        return new Census(List.of(workloads));
    }

    public static Census sum(Stream<Census> parts) {
        return new Census(parts.flatMap(part -> part.workloads.stream()).toList());
    }

    public Census plus(Census other) {
        return sum(Stream.of(this, other));
    }

    public Optional<Workload> workload(String name) {
        return workloads.stream()
                .filter(workload -> workload.name().equals(name))
                .findFirst();
    }

    /** Whether this could be a later state of the same counters: none has fallen. */
    public boolean covers(Census earlier) {
        return equals(earlier)
                || earlier.workloads.stream()
                        .allMatch(then -> workload(then.id())
                                .filter(now -> now.covers(then))
                                .isPresent());
    }

    /** What was counted since {@code earlier}, which this must cover. */
    public Census since(Census earlier) {
        return new Census(workloads.stream()
                .map(now -> now.since(earlier.workload(now.id()).orElseGet(() -> blank(now))))
                .toList());
    }

    public Census map(UnaryOperator<Workload> change) {
        return new Census(workloads.stream().map(change).toList());
    }

    /** The workloads of one name, which differ in their clock. */
    public Census only(String name) {
        return new Census(workloads.stream()
                .filter(workload -> workload.name().equals(name))
                .toList());
    }

    public Census without(Set<String> names) {
        return new Census(workloads.stream()
                .filter(workload -> !names.contains(workload.name()))
                .toList());
    }

    /** The same workloads with nothing counted. */
    public Census blank() {
        return new Census(workloads.stream().map(Census::blank).toList());
    }

    /** With a name of its own for each workload, which series and reports need. */
    public Census withDistinctNames() {
        UnaryOperator<WorkloadId> distinct = distinctIds();
        return map(workload -> workload.with(distinct.apply(workload.id())));
    }

    /**
     * Gives each workload an id whose name no other has. The first workload of a name keeps it, and one with another
     * clock becomes {@code name@clock}. A workload that comes later never renames an earlier one.
     */
    public UnaryOperator<WorkloadId> distinctIds() {
        Set<String> taken = new HashSet<>();
        Map<WorkloadId, WorkloadId> ids = new HashMap<>();
        for (Workload workload : workloads) {
            WorkloadId id = workload.id();
            while (!taken.add(id.name())) {
                id = id.qualifiedByClock();
            }
            ids.put(workload.id(), id);
        }
        return id -> ids.getOrDefault(id, id);
    }

    public Optional<Workload> workload(WorkloadId id) {
        return workloads.stream().filter(workload -> workload.id().equals(id)).findFirst();
    }

    private static Workload blank(Workload workload) {
        return Workload.of(workload.id(), Map.of(), Steps.NONE);
    }
}
