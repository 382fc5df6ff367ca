package io.ttcensus.census.model;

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
import org.jspecify.annotations.Nullable;

/** Builds a workload from samples on one thread, by the same rules as the probe. */
public final class Recorder {
    private final Limits limits;
    private final Set<Key> keys = new HashSet<>();
    private final Map<DeviceKey, Slot> slots = new LinkedHashMap<>();
    private final Map<String, long[]> durations = new HashMap<>();
    private final Map<Loss, Long> lost = new EnumMap<>(Loss.class);
    private Elapsed droppedTime = Elapsed.ZERO;

    private static final class Slot {
        /** Truncated to the name limit. */
        final String family;

        Tally tally = Tally.ZERO;

        Slot(String family) {
            this.family = family;
        }
    }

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
        Slot slot = slotFor(deviceKey, seconds, fault(deviceKey.key().tiles(), seconds));
        if (slot == null) {
            return false;
        }
        Elapsed time = Elapsed.ofSeconds(seconds);
        slot.tally = slot.tally.plus(Tally.clean(time));
        if (!deviceKey.isBatched()) {
            long[] counts = durations.computeIfAbsent(slot.family, _ -> new long[Scale.DESCRIPTORS.buckets()]);
            counts[Scale.DESCRIPTORS.bucketOf(time.ceilNanos())]++;
        }
        return true;
    }

    /** Returns whether the sample reached a row. */
    public boolean recordRecovered(DeviceKey deviceKey, double seconds, long rearms) {
        Optional<Loss> fault = fault(deviceKey.key().tiles(), seconds)
                .or(() -> rearms < 1 ? Optional.of(Loss.NO_REARM) : Optional.empty());
        Slot slot = slotFor(deviceKey, seconds, fault);
        if (slot != null) {
            slot.tally = slot.tally.plus(Tally.recovered(Elapsed.ofSeconds(seconds), rearms));
        }
        return slot != null;
    }

    public void lose(Loss reason) {
        lose(reason, 1);
    }

    public void lose(Loss reason, long count) {
        lost.merge(reason, count, Long::sum);
    }

    /** How many combinations of key, chip and depth it holds. */
    public int size() {
        return slots.size();
    }

    public Workload workload(String name, Clock clock, Steps steps) {
        Map<String, Histogram> histograms = new HashMap<>();
        durations.forEach((family, counts) -> histograms.put(family, Histogram.of(counts)));
        Map<DeviceKey, Tally> tallies = new LinkedHashMap<>();
        slots.forEach((deviceKey, slot) -> tallies.put(deviceKey, slot.tally));
        return new Workload(
                WorkloadId.parse(name, clock),
                tallies,
                histograms,
                steps,
                new Losses(lost, droppedTime),
                Replays.NONE,
                Settings.NONE,
                Map.of());
    }

    /** Where a sample is to be added, or null once it has been counted as lost. */
    private @Nullable Slot slotFor(DeviceKey deviceKey, double seconds, Optional<Loss> fault) {
        if (fault.isPresent()) {
            lose(fault.get());
            return null;
        }
        Slot known = slots.get(deviceKey);
        return known == null ? admit(deviceKey, seconds) : known;
    }

    private @Nullable Slot admit(DeviceKey deviceKey, double seconds) {
        Key key = limits.cut(deviceKey.key());
        if (!keys.contains(key) && keys.size() == limits.maxKeys()) {
            lose(Loss.TABLE_FULL);
            droppedTime = droppedTime.plus(Elapsed.ofSeconds(seconds));
            return null;
        }
        keys.add(key);
        return slots.computeIfAbsent(
                new DeviceKey(key, deviceKey.device(), deviceKey.depth()), _ -> new Slot(key.family()));
    }
}
