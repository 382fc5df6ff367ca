package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Names;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Builds a workload from clean samples on one thread, by the same rules as the probe. */
public final class Recorder {
    private final Limits limits;
    private final Set<Key> keys = new HashSet<>();
    private final Map<DeviceKey, Tally> tallies = new LinkedHashMap<>();
    private final Map<String, long[]> durations = new HashMap<>();
    private final Map<Loss, Long> lost = new EnumMap<>(Loss.class);
    private Elapsed droppedTime = Elapsed.ZERO;
    private boolean hasCutNames;

    public Recorder(Limits limits) {
        this.limits = limits;
    }

    /** Why a sample with these figures is invalid, if it is. */
    public static Optional<Loss> fault(long tiles, double seconds) {
        if (tiles != Key.UNKNOWN_TILES && (tiles <= 0 || tiles > Key.MAX_TILES)) {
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
    public boolean record(DeviceKey deviceKey, double seconds) {
        Optional<Loss> fault = fault(deviceKey.key().tiles(), seconds);
        if (fault.isPresent()) {
            lose(fault.get(), 1);
            return false;
        }
        Elapsed time = Elapsed.ofSeconds(seconds);
        Key key = keys.contains(deviceKey.key()) ? deviceKey.key() : limits.cut(deviceKey.key());
        if (keys.size() == limits.maxKeys() && !keys.contains(key)) {
            lose(Loss.TABLE_FULL, 1);
            droppedTime = droppedTime.plus(time);
            return false;
        }
        if (keys.add(key) || !key.equals(deviceKey.key())) {
            hasCutNames |= deviceKey.key().names().anyMatch(name -> Names.bytes(name) > limits.nameBytes());
        }
        tallies.merge(new DeviceKey(key, deviceKey.device(), deviceKey.depth()), Tally.clean(time), Tally::plus);
        if (!deviceKey.isBatched()) {
            long[] counts = durations.computeIfAbsent(key.family(), _ -> new long[Scale.DESCRIPTORS.buckets()]);
            counts[Scale.DESCRIPTORS.bucketOf(time.ceilNanos())]++;
        }
        return true;
    }

    public void lose(Loss reason, long count) {
        lost.merge(reason, count, Long::sum);
    }

    /** How many combinations of key, chip and depth it holds. */
    public int size() {
        return tallies.size();
    }

    public Workload workload(String name, Clock clock, Steps steps) {
        Map<String, Histogram> histograms = new HashMap<>();
        durations.forEach((family, counts) -> histograms.put(family, Histogram.of(counts)));

        return new Workload(
                WorkloadId.parse(name, clock),
                tallies,
                histograms,
                steps,
                new Losses(lost, droppedTime),
                Replays.NONE,
                Settings.NONE.withNames(limits.nameBytes(), hasCutNames),
                Map.of());
    }
}
