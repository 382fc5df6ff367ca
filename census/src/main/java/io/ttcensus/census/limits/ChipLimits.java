package io.ttcensus.census.limits;

import io.ttcensus.census.model.Architecture;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.text.Units;
import java.util.Optional;

/** A chip's peak rates and core count. */
public record ChipLimits(Architecture architecture, double clockHertz, double dramBytesPerSecond, int cores) {
    public static Optional<ChipLimits> of(Hardware given) {
        return given.architecture()
                .map(defaults -> new ChipLimits(
                        defaults,
                        1e9 * given.clockGigahertz().orElse(defaults.clockGigahertz),
                        1e9 * given.dramGigabytesPerSecond().orElse(defaults.dramGigabytesPerSecond),
                        given.cores().orElse(defaults.cores)));
    }

    /** "Wormhole (1 GHz, 288 GB/s, 64 cores)". */
    public String label() {
        return architecture.title + " (" + Units.number(clockHertz / 1e9) + " GHz, "
                + Units.number(dramBytesPerSecond / 1e9) + " GB/s, " + Units.count(cores, "core") + ")";
    }
}
