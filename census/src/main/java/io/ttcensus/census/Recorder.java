package io.ttcensus.census;

import io.ttcensus.time.Elapsed;
import io.ttcensus.time.Histogram;
import io.ttcensus.time.Scale;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Builds a workload from samples on one thread, by the same rules as the probe. */
public final class Recorder {
    private final Limits limits;
    private final Set<Key> keys = new HashSet<>();
    private final Map<Cell, Tally> cells = new LinkedHashMap<>();
    private final Map<String, long[]> durations = new HashMap<>();
    private final Map<Loss, Long> lost = new EnumMap<>(Loss.class);
    private Elapsed droppedTime = Elapsed.ZERO;

    public Recorder(Limits limits) {
        this.limits = limits;
    }

    /** Why a sample with these figures is invalid, if it is. */
    public static Optional<Loss> fault(long tiles, double seconds) {
        if (tiles <= 0 || tiles > Key.MAX_TILES) {
            return Optional.of(tiles <= 0 ? Loss.ZERO_TILES : Loss.TOO_WIDE);
        }
        if (!Double.isFinite(seconds)) {
            return Optional.of(Loss.NOT_FINITE);
        }
        if (seconds < 0 || seconds > Limits.MAX_SECONDS) {
            return Optional.of(seconds < 0 ? Loss.NEGATIVE : Loss.TOO_LONG);
        }
        return Optional.empty();
    }

    /** Returns whether the sample reached a row. */
    public boolean record(Cell cell, double seconds) {
        return isValid(fault(cell.key().tiles(), seconds)) && add(cell, Tally.clean(Elapsed.ofSeconds(seconds)));
    }

    /** Returns whether the sample reached a row. */
    public boolean recordRecovered(Cell cell, double seconds, long rearms) {
        Optional<Loss> fault =
                fault(cell.key().tiles(), seconds).or(() -> rearms < 1 ? Optional.of(Loss.NO_REARM) : Optional.empty());
        return isValid(fault) && add(cell, Tally.recovered(Elapsed.ofSeconds(seconds), rearms));
    }

    public void lose(Loss reason) {
        lost.merge(reason, 1L, Long::sum);
    }

    /** How many combinations of key, chip and depth it holds. */
    public int cells() {
        return cells.size();
    }

    public Workload workload(String name, Clock clock, Steps steps) {
        Map<String, Histogram> histograms = new HashMap<>();
        durations.forEach((family, counts) -> histograms.put(family, Histogram.of(counts)));
        return new Workload(
                name, clock, cells, histograms, steps, new Losses(lost, droppedTime), Replays.NONE, Settings.NONE);
    }

    private boolean isValid(Optional<Loss> fault) {
        fault.ifPresent(this::lose);
        return fault.isEmpty();
    }

    private boolean add(Cell cell, Tally sample) {
        Key key = keys.contains(cell.key()) ? cell.key() : limits.cut(cell.key());
        if (!keys.contains(key) && keys.size() == limits.maxKeys()) {
            lose(Loss.TABLE_FULL);
            droppedTime = droppedTime.plus(sample.wholeTime());
            return false;
        }
        keys.add(key);
        cells.merge(new Cell(key, cell.device(), cell.depth()), sample, Tally::plus);
        if (sample.ops() > 0 && !cell.isBatched()) {
            long[] counts = durations.computeIfAbsent(key.family(), _ -> new long[Scale.DESCRIPTORS.buckets()]);
            counts[Scale.DESCRIPTORS.bucketOf(sample.time().ceilNanos())]++;
        }
        return true;
    }
}
