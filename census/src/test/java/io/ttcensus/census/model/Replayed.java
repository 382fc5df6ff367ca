package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.util.LinkedHashMap;
import java.util.Map;

/** Replayed descriptors to add to a {@link Recorder}'s workload, which has only clean ones. */
final class Replayed {
    private final Map<DeviceKey, Tally> tallies = new LinkedHashMap<>();

    void add(DeviceKey deviceKey, double seconds, long rearms) {
        tallies.merge(deviceKey, Tally.unclean(1, Elapsed.ofSeconds(seconds), rearms, 0, Elapsed.ZERO), Tally::plus);
    }

    Workload with(Recorder recorder, Steps steps) {
        Workload clean = recorder.workload("w", Clock.HOST, Steps.NONE);
        return clean.with(Maps.merge(clean.tallies(), tallies, Tally::plus), Map.of(), steps);
    }
}
