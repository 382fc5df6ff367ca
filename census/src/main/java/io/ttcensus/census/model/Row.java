package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * One key over all chips. {@code devices} has its unbatched descriptors by chip, and {@code batches} its batched
 * brackets by depth and then chip. In {@code total}, clean figures are unbatched only, while replays and failures count
 * at every depth, so that batching cannot hide them.
 */
public record Row(
        Key key, Tally total, SortedMap<Long, Tally> devices, SortedMap<Long, SortedMap<Long, Tally>> batches) {
    /** Collects one key's per-chip rows. */
    static final class Builder {
        private final Key key;
        private final SortedMap<Long, Tally> devices = new TreeMap<>();
        private final SortedMap<Long, SortedMap<Long, Tally>> batches = new TreeMap<>();
        private Tally total = Tally.ZERO;

        Builder(Key key) {
            this.key = key;
        }

        void add(DeviceKey deviceKey, Tally tally) {
            total = total.plus(deviceKey.isBatched() ? tally.withoutClean() : tally);
            (deviceKey.isBatched() ? batches.computeIfAbsent(deviceKey.depth(), _ -> new TreeMap<>()) : devices)
                    .put(deviceKey.device(), tally);
        }

        Row build() {
            batches.replaceAll((_, chips) -> Collections.unmodifiableSortedMap(chips));
            return new Row(
                    key,
                    total,
                    Collections.unmodifiableSortedMap(devices),
                    batches.isEmpty() ? Collections.emptySortedMap() : Collections.unmodifiableSortedMap(batches));
        }
    }

    /** In the order first seen. */
    public static Collection<List<Row>> groupedBy(Function<Key, String> name, List<Row> rows) {
        Map<String, List<Row>> groups = new LinkedHashMap<>();
        for (Row row : rows) {
            groups.computeIfAbsent(name.apply(row.key), _ -> new ArrayList<>()).add(row);
        }
        return groups.values();
    }

    /** The brackets of one depth over all chips. Depth 1 is the unbatched descriptors. */
    public Tally atDepth(long depth) {
        SortedMap<Long, Tally> chips = depth == 1 ? devices : batches.getOrDefault(depth, new TreeMap<>());
        return chips.values().stream().reduce(Tally.ZERO, Tally::plus);
    }

    /** The unbatched descriptors on one chip. */
    public Tally on(long device) {
        return devices.getOrDefault(device, Tally.ZERO);
    }

    /** All of its time by chip, as if it had been warm from the start. */
    public void addBusyTimesTo(Map<Long, Elapsed> times) {
        BiConsumer<Long, Tally> add =
                (device, tally) -> times.merge(device, tally.asIfWarm().wholeTime(), Elapsed::plus);
        devices.forEach(add);
        batches.values().forEach(chips -> chips.forEach(add));
    }

    /** The time of its clean batched brackets. */
    public Elapsed batchedTime() {
        return batches.isEmpty()
                ? Elapsed.ZERO
                : Tally.sum(batches.keySet().stream().map(this::atDepth)).time();
    }

    /** The sum of all its {@link TimePart}s, by which rows and families are ranked. */
    public Elapsed wholeTime() {
        return total.wholeTime().plus(batchedTime());
    }

    public static Elapsed wholeTime(List<Row> rows) {
        return rows.stream().map(row -> row.wholeTime()).reduce(Elapsed.ZERO, Elapsed::plus);
    }

    /** The part of this row that ran on one chip. */
    public Row onlyOn(long device) {
        Builder builder = new Builder(key);
        if (devices.containsKey(device)) {
            builder.add(DeviceKey.unbatched(key, device), on(device));
        }
        batches.forEach((depth, chips) -> {
            if (chips.containsKey(device)) {
                builder.add(new DeviceKey(key, device, depth), chips.get(device));
            }
        });
        return builder.build();
    }
}
