package io.ttcensus.agent.cli;

import io.ttcensus.agent.source.profile.ProfileOptions;
import io.ttcensus.census.model.Layers;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that scale a profile of a few layers to the whole model. */
final class LayerOptions {
    private static final Pattern RANGE = Pattern.compile("([1-9]\\d{0,17})-([1-9]\\d{0,17})");

    @Option(
            names = "--layers",
            paramLabel = "N",
            description = "How many layers the whole model has. The pace and the levers are scaled to it.")
    private @Nullable Integer total;

    @Option(
            names = "--layer-ops",
            paramLabel = "FIRST-LAST",
            description = "One layer's ops, by their numbers in --ops.")
    private @Nullable String ops;

    Optional<ProfileOptions.LayerOps> toLayerOps() {
        if (total == null && ops == null) {
            return Optional.empty();
        }
        int layers = Objects.requireNonNullElse(total, 0);
        Matcher range = RANGE.matcher(Objects.requireNonNullElse(ops, ""));
        Converters.require(layers >= 1 && layers <= Layers.MAX, "--layers", "1 to 10,000 with --layer-ops");
        Converters.require(
                range.matches() && Long.parseLong(range.group(1)) <= Long.parseLong(range.group(2)),
                "--layer-ops",
                "a range such as 5-40 with --layers");
        return Optional.of(
                new ProfileOptions.LayerOps(layers, Long.parseLong(range.group(1)), Long.parseLong(range.group(2))));
    }
}
