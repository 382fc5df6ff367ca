package io.ttcensus.agent.cli;

import io.ttcensus.agent.daemon.AgentOptions;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.bindings.segment.SegmentDirectory;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The agent's options, which {@code serve} and {@code demo} share. */
final class ServeOptions {
    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            defaultValue = ListenAddress.DEFAULT,
            description =
                    "Where to serve. :PORT is every interface, and port 0 any free one. Default: ${DEFAULT-VALUE}")
    private ListenAddress listen;

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description = "The folder of segments. Default: " + SegmentDirectory.DEFAULT
                    + ", or for the demo a temporary one")
    private @Nullable Path directory;

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "Where totals are kept across restarts. Default: a hidden folder among the segments")
    private @Nullable Path state;

    @Option(
            names = "--root",
            paramLabel = "DIR",
            defaultValue = "/",
            description = "Where dev, sys and proc are found. Default: /")
    private Path root;

    @Option(
            names = "--fit-window",
            paramLabel = "DURATION",
            defaultValue = "5m",
            description = "The length of window=\"recent\". Default: 5m")
    private Duration fitWindow;

    @Option(
            names = "--retain",
            paramLabel = "DURATION",
            defaultValue = "24h",
            description = "Forget a workload that has had no process for this long; 0 keeps it for ever. Default: 24h")
    private Duration retain;

    @Option(
            names = "--max-series",
            paramLabel = "N",
            defaultValue = "20000",
            description =
                    "The maximum number of series to export. Running workloads come first, and ended ones are reduced to their totals. Default: ${DEFAULT-VALUE}")
    private int maxSeries;

    @Option(
            names = "--web.config.file",
            paramLabel = "FILE",
            description = "TLS and basic authentication, in the Prometheus exporter-toolkit's format.")
    private @Nullable Path webConfig;

    @Option(
            names = "--old-driver-sensors",
            description = "Read sensors on tt-kmd before 2.9.0, where a read during a reset can crash the kernel.")
    private boolean sensorsOnOldDrivers;

    /** {@code TTCENSUS_FIT_WINDOW} for {@code --fit-window}, and so on. */
    static @Nullable String fromEnvironment(Console console, ArgSpec argument) {
        if (!(argument instanceof OptionSpec option)
                || !(option.userObject() instanceof Field field)
                || field.getDeclaringClass() != ServeOptions.class) {
            return null;
        }
        // The demo's made-up figures must not reach a real agent's folders by way of the environment.
        if (option.longestName().endsWith("dir") && option.command().userObject() instanceof DemoCommand) {
            return null;
        }
        String value = console.variable("TTCENSUS"
                        + option.longestName()
                                .substring(1)
                                .replaceAll("[-.]", "_")
                                .toUpperCase(Locale.ROOT))
                .orElse(null);
        return option.type() == boolean.class && value != null && value.matches("[01]")
                ? String.valueOf(value.equals("1"))
                : value;
    }

    AgentOptions toAgentOptions(Path defaultDirectory) {
        Converters.require(maxSeries >= 0, "--max-series", "0 or more");
        Converters.require(retain.isZero() || retain.toSeconds() >= 1, "--retain", "0, or 1s or more");
        Converters.require(fitWindow.toSeconds() >= 1 && fitWindow.toDays() < 366, "--fit-window", "1s to 365d");
        if (!Files.isDirectory(root)) {
            throw new BadInputException(
                    "--root " + root + " is not a folder: give the one that holds dev, sys and proc");
        }
        return new AgentOptions(
                listen,
                Objects.requireNonNullElse(directory, defaultDirectory),
                Optional.ofNullable(state),
                root,
                fitWindow,
                retain,
                maxSeries,
                Optional.ofNullable(webConfig),
                sensorsOnOldDrivers,
                Duration.ofSeconds(1));
    }
}
