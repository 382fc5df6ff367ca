package io.ttcensus.agent.source.card;

import java.nio.file.Path;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The width and speed of a PCIe link, each where it is known.
 *
 * @param transfersPerSecond of each lane
 */
public record PcieLink(OptionalLong lanes, OptionalDouble transfersPerSecond) {
    static final PcieLink UNKNOWN = new PcieLink(OptionalLong.empty(), OptionalDouble.empty());
    static final long LANES_OFF_THE_BUS = 63;

    private static final long MAX_LANES = 32;
    private static final Pattern SPEED = Pattern.compile("(\\d+(?:\\.\\d+)?) GT/s");

    /** The maximum width and speed of the PCI function in this folder. */
    static PcieLink greatest(Path function) {
        return of(Attribute.number(function.resolve("max_link_width")), speed(function.resolve("max_link_speed")));
    }

    /** The kernel gives a width that it does not know as 0, 63 or 255. */
    static PcieLink of(OptionalLong lanes, OptionalDouble transfersPerSecond) {
        return new PcieLink(
                lanes.stream().filter(count -> count > 0 && count <= MAX_LANES).findAny(), transfersPerSecond);
    }

    static OptionalDouble currentSpeed(Path function) {
        return speed(function.resolve("current_link_speed"));
    }

    private static OptionalDouble speed(Path file) {
        return Attribute.text(file).map(SPEED::matcher).filter(Matcher::lookingAt).stream()
                .mapToDouble(speed -> Double.parseDouble(speed.group(1)) * 1e9)
                .findFirst();
    }

    /** An unknown limit is ignored. */
    PcieLink limitedBy(PcieLink limit) {
        return new PcieLink(
                lanes.stream()
                        .map(own -> Math.min(own, limit.lanes.orElse(own)))
                        .findAny(),
                transfersPerSecond.stream()
                        .map(own -> Math.min(own, limit.transfersPerSecond.orElse(own)))
                        .findAny());
    }

    public boolean isNarrowerThan(PcieLink other) {
        return lanes.orElse(Long.MAX_VALUE) < other.lanes.orElse(0);
    }

    public boolean isSlowerThan(PcieLink other) {
        return transfersPerSecond.orElse(Double.MAX_VALUE) < other.transfersPerSecond.orElse(0);
    }
}
