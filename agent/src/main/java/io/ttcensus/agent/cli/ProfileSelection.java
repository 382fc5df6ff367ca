package io.ttcensus.agent.cli;

import io.ttcensus.agent.source.profile.ProfileOptions;
import io.ttcensus.agent.source.profile.Split;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which part of a source to take. */
final class ProfileSelection {
    private static final int MAX_WORKLOAD_BYTES = 240;

    @Option(
            names = "--workload",
            paramLabel = "NAME",
            description =
                    "The name for a profile's workload (default: the file's name), or the workload to select from an agent or a report.")
    private @Nullable String workload;

    @Option(
            names = "--from",
            paramLabel = "SIGNPOST",
            description = "Take a profile's ops from the first signpost of this name.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "SIGNPOST", description = "Take its ops up to the next signpost of this name.")
    private @Nullable String to;

    @Option(
            names = "--steps",
            paramLabel = "N",
            description = "How many decode steps a profile's ops make. Default: the runs of its decode trace")
    private @Nullable Long steps;

    @Option(
            names = "--trace",
            paramLabel = "ID",
            split = ",",
            description = "The METAL TRACE IDs that together make one step, where several repeat.")
    private List<Long> traces = new ArrayList<>();

    @Option(names = "--tokens-per-step", paramLabel = "N", description = "A profile's batch size. Default: 1")
    private int tokensPerStep = 1;

    @Mixin
    private ChipOptions chip;

    Optional<String> workload() {
        return Optional.ofNullable(workload);
    }

    ProfileOptions toOptions(Limits limits, List<Split> splits) {
        Converters.require(steps == null || (steps >= 1 && steps <= 10_000_000), "--steps", "1 to 10,000,000");
        Converters.require(
                workload == null || Names.cut(workload, MAX_WORKLOAD_BYTES).equals(workload),
                "--workload",
                "a name of 1 to " + MAX_WORKLOAD_BYTES + " bytes");
        Converters.require(tokensPerStep >= 1 && tokensPerStep <= 1_000_000, "--tokens-per-step", "1 to 1,000,000");
        return new ProfileOptions(
                Optional.ofNullable(workload),
                limits,
                Optional.ofNullable(from),
                Optional.ofNullable(to),
                steps == null ? OptionalLong.empty() : OptionalLong.of(steps),
                traces.stream().distinct().toList(),
                tokensPerStep,
                splits,
                chip.toHardware(),
                Optional.empty());
    }
}
