package io.ttcensus.agent.cli;

import io.ttcensus.census.model.Board;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.text.Units;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that describe the chip, whose limits ops are compared with. */
final class ChipOptions {
    private static final int MAX_CORES = 10_000;

    @Option(
            names = "--chip",
            paramLabel = "BOARD",
            description = "${COMPLETION-CANDIDATES}. Default: wormhole or blackhole, from the source")
    private @Nullable Board board;

    @Option(names = "--chip-clock", paramLabel = "GHZ", description = "Its clock, such as 1.35.")
    private @Nullable Double clockGigahertz;

    @Option(names = "--chip-bandwidth", paramLabel = "GB/S", description = "Its DRAM bandwidth, such as 448.")
    private @Nullable Double dramGigabytesPerSecond;

    @Option(names = "--chip-cores", paramLabel = "N", description = "How many of its cores ops can use.")
    private @Nullable Integer cores;

    Hardware toHardware() {
        Converters.require(cores == null || (cores >= 1 && cores <= MAX_CORES), "--chip-cores", "1 to 10,000");
        return new Hardware(
                Optional.ofNullable(board),
                within(clockGigahertz, 0.1, 10, "--chip-clock", "gigahertz"),
                within(dramGigabytesPerSecond, 1, 100_000, "--chip-bandwidth", "gigabytes a second"),
                cores == null ? OptionalInt.empty() : OptionalInt.of(cores));
    }

    private static OptionalDouble within(@Nullable Double value, double min, double max, String option, String unit) {
        Converters.require(
                value == null || (value >= min && value <= max),
                option,
                Units.number(min) + " to " + Units.number(max) + " " + unit);
        return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
    }
}
