package io.ttcensus.census.model;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Workloads in the order first seen, one for each name and clock. */
public record Census(List<Workload> workloads) {
    public static final Census EMPTY = new Census(List.of());

    private record Identity(String name, Clock clock) {
        static Identity of(Workload workload) {
            return new Identity(workload.name(), workload.clock());
        }
    }

    /** Workloads of the same name and clock are added up. */
    public Census {
        Map<Identity, Workload> merged = new LinkedHashMap<>();
        workloads.forEach(workload -> merged.merge(Identity.of(workload), workload, Workload::plus));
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
                        .allMatch(then -> counterpart(then)
                                .filter(now -> now.covers(then))
                                .isPresent());
    }

    /** What was counted since {@code earlier}, which this must cover. */
    public Census since(Census earlier) {
        return new Census(workloads.stream()
                .map(now -> now.since(earlier.counterpart(now).orElseGet(() -> blank(now))))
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

    /**
     * With one clock to a name, as series and reports need. The first workload of a name keeps it, and one with another
     * clock becomes {@code name@clock}. Nothing is renamed by a workload that comes later.
     */
    public Census withDistinctNames() {
        Map<String, Workload> named = new LinkedHashMap<>();
        for (Workload workload : workloads) {
            StringBuilder name = new StringBuilder(workload.name());
            while (named.containsKey(name.toString())) {
                name.append('@').append(workload.clock().label());
            }
            named.put(name.toString(), workload.named(name.toString()));
        }
        return new Census(List.copyOf(named.values()));
    }

    /** The names that {@link #withDistinctNames()} gives to these workloads, by their own name and clock. */
    public BiFunction<String, Clock, String> distinctNames() {
        Map<Identity, String> names = new HashMap<>();
        Iterator<Workload> named = blank().withDistinctNames().workloads.iterator();
        workloads.forEach(
                workload -> names.put(Identity.of(workload), named.next().name()));
        return (name, clock) -> names.getOrDefault(new Identity(name, clock), name);
    }

    /** This census's workload of the same name and clock. */
    public Optional<Workload> counterpart(Workload other) {
        return workloads.stream()
                .filter(workload -> Identity.of(workload).equals(Identity.of(other)))
                .findFirst();
    }

    private static Workload blank(Workload workload) {
        return Workload.of(workload.name(), workload.clock(), Map.of(), Steps.NONE);
    }
}
