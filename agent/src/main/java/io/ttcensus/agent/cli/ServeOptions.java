package io.ttcensus.agent.cli;

import io.ttcensus.agent.daemon.AgentOptions;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.agent.source.history.HistoryLimits;
import io.ttcensus.agent.source.ledger.Folders;
import io.ttcensus.bindings.segment.SegmentDirectory;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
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
            description = "Where the history and the totals are kept. Default: a folder in $XDG_STATE_HOME/ttcensus")
    private @Nullable Path state;

    @Option(
            names = "--import-dir",
            paramLabel = "DIR",
            description =
                    "Another folder in which an earlier release kept its state. That is imported and then removed.")
    private @Nullable Path earlierState;

    @Option(
            names = "--history-age",
            paramLabel = "DURATION",
            defaultValue = "30d",
            description = "Remove entries of the history that ended this long ago; 0 sets no limit. Default: 30d")
    private Duration historyAge;

    @Option(
            names = "--history-size",
            paramLabel = "SIZE",
            description =
                    "Remove the oldest entries once the history takes this much. Default: 1GB, or a tenth of its file system if that is less")
    private @Nullable String historySize;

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
            description =
                    "Stop showing a workload that has had no process for this long; 0 shows it for ever. Default: 24h")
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
    static String variableOf(OptionSpec option) {
        return "TTCENSUS"
                + option.longestName().substring(1).replaceAll("[-.]", "_").toUpperCase(Locale.ROOT);
    }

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
        String value = console.variable(variableOf(option)).orElse(null);
        return option.type() == boolean.class && value != null && value.matches("[01]")
                ? String.valueOf(value.equals("1"))
                : value;
    }

    /** The options of a real agent. */
    AgentOptions toAgentOptions(Console console) {
        Path segments = Objects.requireNonNullElse(directory, Path.of(SegmentDirectory.DEFAULT));
        Optional<Path> home = console.variable("XDG_STATE_HOME")
                .filter(folder -> folder.startsWith("/"))
                .or(() -> console.variable("HOME").map(folder -> folder + "/.local/state"))
                .map(Path::of);
        return toAgentOptions(
                segments,
                Folders.defaultState(segments, home),
                Stream.concat(Stream.ofNullable(earlierState), Stream.of(Folders.amongSegments(segments)))
                        .toList());
    }

    /** The demo's, which keep everything in a temporary folder unless the command line names another. */
    AgentOptions toAgentOptions(Path temporary) {
        return toAgentOptions(
                Objects.requireNonNullElse(directory, temporary.resolve("segments")),
                temporary.resolve("state"),
                List.of());
    }

    private AgentOptions toAgentOptions(Path segments, Path defaultState, List<Path> earlierStates) {
        Converters.require(historyAge.isZero() || historyAge.toSeconds() >= 1, "--history-age", "0, or 1s or more");
        Converters.require(maxSeries >= 0, "--max-series", "0 or more");
        Converters.require(retain.isZero() || retain.toSeconds() >= 1, "--retain", "0, or 1s or more");
        Converters.require(fitWindow.toSeconds() >= 1 && fitWindow.toDays() < 366, "--fit-window", "1s to 365d");
        if (!Files.isDirectory(root)) {
            throw new BadInputException(
                    "--root " + root + " is not a folder: give the one that holds dev, sys and proc");
        }
        return new AgentOptions(
                listen,
                segments,
                Objects.requireNonNullElse(state, defaultState),
                earlierStates,
                root,
                fitWindow,
                retain,
                new HistoryLimits(
                        historyAge,
                        historySize == null
                                ? OptionalLong.empty()
                                : OptionalLong.of(Converters.bytes(historySize, "--history-size"))),
                maxSeries,
                Optional.ofNullable(webConfig),
                sensorsOnOldDrivers,
                Duration.ofSeconds(1));
    }
}
