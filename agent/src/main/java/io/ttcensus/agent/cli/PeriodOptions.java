package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.TimeText;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a period of an agent's history. */
final class PeriodOptions {
    @Option(
            names = "--since",
            paramLabel = "TIME",
            description =
                    "Take the entries of an agent's history from this time on: ISO 8601, or a duration ago such as 8h.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Take them up to this time. Default: now")
    private @Nullable String until;

    boolean isGiven() {
        return since != null || until != null;
    }

    /** The query for that period. Times are resolved here, in the user's zone. */
    String query(Optional<String> workload) {
        Instant now = Instant.now();
        Optional<Instant> from = Optional.ofNullable(since).map(text -> TimeText.instant(text, now, "--since"));
        Optional<Instant> to = Optional.ofNullable(until).map(text -> TimeText.instant(text, now, "--until"));
        Converters.require(
                from.isEmpty() || to.isEmpty() || from.get().isBefore(to.get()),
                "--since",
                "a time before that of --until");
        return Stream.of(
                        from.map(time -> "since=" + time),
                        to.map(time -> "until=" + time),
                        workload.map(name -> "workload=" + URLEncoder.encode(name, StandardCharsets.UTF_8)))
                .flatMap(Optional::stream)
                .collect(Collectors.joining("&", "?", ""));
    }
}
