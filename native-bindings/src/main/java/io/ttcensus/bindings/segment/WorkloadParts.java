package io.ttcensus.bindings.segment;

import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Placement;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tallies;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.time.Histogram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** One workload's records, added up over the threads that wrote them. */
final class WorkloadParts {
    final WorkloadId id;
    final Tallies.Builder<DeviceKey> tallies;
    final Tallies.Builder<Variant> variants;
    final Map<String, Histogram> durations = new HashMap<>();
    final Map<Replays.Predecessor, Long> predecessors = new LinkedHashMap<>();
    final List<Replays.ReplayEvent> events = new ArrayList<>();
    final Map<String, String> facts = new HashMap<>();
    final SortedMap<Long, Latency.Load> loads = new TreeMap<>();
    final List<Latency.Gap> gaps = new ArrayList<>();
    Steps steps = Steps.NONE;
    boolean hasCutNames;

    /** With independent streams, a chip takes part only in the steps that had ops on it. Otherwise it does in all. */
    boolean hasStreams;

    final Map<Long, Long> stepsWithOps = new HashMap<>();

    /** The offsets of its step log and growth records. They are decoded last, since they refer to later records. */
    int log;

    final List<Integer> growthRecords = new ArrayList<>();

    private final Losses losses;

    WorkloadParts(WorkloadId id, Losses losses, Tallies.Keys<DeviceKey> deviceKeys, Tallies.Keys<Variant> variantKeys) {
        tallies = new Tallies.Builder<>(deviceKeys);
        variants = new Tallies.Builder<>(variantKeys);
        this.id = id;
        this.losses = losses;
    }

    Workload workload(Settings settings) {
        Map<String, String> others = new HashMap<>(facts);
        Placement placement = Placement.stated(Objects.requireNonNullElse(others.remove(Placement.FACT), ""));
        return new Workload(
                id,
                tallies.build(),
                durations,
                (hasStreams ? steps.withDevices(stepsWithOps) : steps).with(new Latency(loads, gaps)),
                losses,
                new Replays(predecessors, events),
                settings.withNames(settings.nameBytes(), hasCutNames).with(new Facts(others), placement),
                variants.build());
    }
}
