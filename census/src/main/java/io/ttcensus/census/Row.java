package io.ttcensus.census;

import io.ttcensus.fit.Point;
import io.ttcensus.time.Elapsed;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One key over all chips. {@code devices} has its unbatched descriptors by chip, and {@code batches} its batched
 * brackets by depth and then chip. In {@code total}, clean figures are unbatched only, while replays and failures count
 * at every depth, so that batching cannot hide them.
 */
public record Row(
        Key key, Tally total, SortedMap<Long, Tally> devices, SortedMap<Long, SortedMap<Long, Tally>> batches) {
    static Row of(Key key, Iterable<Cell> cells, Workload workload) {
        Tally total = Tally.ZERO;
        SortedMap<Long, Tally> devices = new TreeMap<>();
        SortedMap<Long, SortedMap<Long, Tally>> batches = new TreeMap<>();
        for (Cell cell : cells) {
            Tally tally = workload.tally(cell);
            total = total.plus(cell.isBatched() ? tally.withoutClean() : tally);
            (cell.isBatched() ? batches.computeIfAbsent(cell.depth(), _ -> new TreeMap<>()) : devices)
                    .put(cell.device(), tally);
        }
        batches.replaceAll((_, chips) -> Collections.unmodifiableSortedMap(chips));
        return new Row(
                key, total, Collections.unmodifiableSortedMap(devices), Collections.unmodifiableSortedMap(batches));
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

    /** All of its time by chip: clean, recovered and batched. */
    public SortedMap<Long, Elapsed> busyTimes() {
        SortedMap<Long, Elapsed> times = new TreeMap<>();
        Stream.concat(Stream.of(devices), batches.values().stream())
                .forEach(chips ->
                        chips.forEach((device, tally) -> times.merge(device, tally.wholeTime(), Elapsed::plus)));
        return times;
    }

    /** The time of these rows' clean batched brackets. */
    public static Elapsed batchedTime(List<Row> rows) {
        return rows.stream()
                .flatMap(row -> row.batches.keySet().stream()
                        .map(depth -> row.atDepth(depth).time()))
                .reduce(Elapsed.ZERO, Elapsed::plus);
    }

    public Point point() {
        return new Point(key.tiles(), total.ops(), total.time());
    }
}
