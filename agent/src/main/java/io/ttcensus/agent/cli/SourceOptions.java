package io.ttcensus.agent.cli;

import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.source.Sources;
import io.ttcensus.agent.source.profile.ProfileOptions;
import io.ttcensus.agent.source.profile.Split;
import io.ttcensus.agent.source.remote.AgentClient;
import io.ttcensus.census.model.Limits;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that load reports. */
final class SourceOptions {
    @Mixin
    private ProfileSelection selection;

    @Option(
            names = "--max-keys",
            paramLabel = "N",
            description =
                    "The maximum number of distinct keys (family, function and width) in a profile. Default: ${DEFAULT-VALUE}")
    private int maxKeys = Limits.DEFAULT.maxKeys();

    @Option(
            names = "--name-bytes",
            paramLabel = "N",
            description = "Truncate a profile's names to this many bytes. Default: ${DEFAULT-VALUE}")
    private int nameBytes = Limits.DEFAULT.nameBytes();

    Optional<String> workload() {
        return selection.workload();
    }

    /** Loads a source without applying these options, which are meant for the main source. */
    Report loadWhole(String source, Console console) {
        try (Progress progress = new Progress(console)) {
            return new Sources(ProfileOptions.DEFAULT, console.credentials(), progress::of)
                    .load(source, AgentClient.Query.TOTALS)
                    .report();
        }
    }

    /** Loads a source and passes on its warnings. */
    Sources.Loaded load(
            String source,
            List<Split> splits,
            Optional<ProfileOptions.LayerOps> layers,
            AgentClient.Query query,
            Console console) {
        Converters.require(maxKeys >= 1 && maxKeys <= Limits.MAX_KEYS, "--max-keys", "1 to " + Limits.MAX_KEYS);
        Converters.require(
                nameBytes >= Limits.MIN_NAME_BYTES && nameBytes <= Limits.MAX_NAME_BYTES,
                "--name-bytes",
                Limits.MIN_NAME_BYTES + " to " + Limits.MAX_NAME_BYTES);
        Sources.Loaded loaded;
        try (Progress progress = new Progress(console)) {
            loaded = new Sources(
                            selection
                                    .toOptions(new Limits(maxKeys, nameBytes), splits)
                                    .with(layers),
                            console.credentials(),
                            progress::of)
                    .load(source, query);
        }
        loaded.report().origin().warnings().forEach(warning -> console.say("warning: " + source + ": " + warning));
        return loaded;
    }
}
