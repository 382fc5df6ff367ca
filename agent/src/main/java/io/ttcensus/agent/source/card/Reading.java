package io.ttcensus.agent.source.card;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * What one poll read from one card, all of which goes stale. A card that is down has only holders and a heartbeat's age.
 *
 * @param sensors in the units of {@link Sensor#inBaseUnits}
 * @param transfersPerSecond the speed of each PCIe lane
 * @param coreJoules the sum of its power since the agent started
 */
public record Reading(
        Optional<Holders> holders,
        Optional<Duration> heartbeatAge,
        Map<Sensor, Double> sensors,
        OptionalLong lanes,
        OptionalDouble transfersPerSecond,
        List<PcieTotal> traffic,
        OptionalDouble coreJoules) {
    static final Reading NONE = whileDown(Optional.empty(), Optional.empty());

    /** The data seen to pass one way between the PCIe interface and one on-chip network. */
    public record PcieTotal(String flow, String noc, double bytes) {}

    static Reading whileDown(Optional<Holders> holders, Optional<Duration> heartbeatAge) {
        return new Reading(
                holders,
                heartbeatAge,
                Map.of(),
                OptionalLong.empty(),
                OptionalDouble.empty(),
                List.of(),
                OptionalDouble.empty());
    }

    OptionalDouble value(Sensor sensor) {
        Double value = sensors.get(sensor);
        return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
    }
}
