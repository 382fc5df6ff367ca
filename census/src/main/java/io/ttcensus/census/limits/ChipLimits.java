package io.ttcensus.census.limits;

import io.ttcensus.census.model.Architecture;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.text.Units;
import java.util.Optional;

/** What a chip can do. */
public record ChipLimits(Architecture architecture, double clockHertz, double dramBytesPerSecond, int cores) {
    static Optional<ChipLimits> of(Hardware given) {
        return given.architecture()
                .map(usual -> new ChipLimits(
                        usual,
                        1e9 * given.clockGigahertz().orElse(usual.clockGigahertz),
                        1e9 * given.dramGigabytesPerSecond().orElse(usual.dramGigabytesPerSecond),
                        given.cores().orElse(usual.cores)));
    }

    /** "Wormhole (1 GHz, 288 GB/s, 64 cores)". */
    public String label() {
        return architecture.title + " (" + Units.number(clockHertz / 1e9) + " GHz, "
                + Units.number(dramBytesPerSecond / 1e9) + " GB/s, " + Units.count(cores, "core") + ")";
    }
}
