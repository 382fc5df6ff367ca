package io.ttcensus.agent.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.daemon.AgentOptions;
import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.agent.source.history.HistoryLimits;
import io.ttcensus.agent.source.ledger.Folders;
import io.ttcensus.testing.Command;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Starts agents on a free loopback port. */
public final class Agents {
    private static final Pattern URL = Pattern.compile("https?://127.0.0.1:\\d+");

    private Agents() {}

    /** Inside the test's JVM, polling often, and with no cards unless {@code root} has some. */
    public static Agent start(Path segments, Path root) {
        return start(options(segments, root, 20_000, Optional.empty()));
    }

    public static Agent start(AgentOptions options) {
        return new Agent(options, Optional.empty());
    }

    public static AgentOptions options(Path segments, Path root, int mostSeries, Optional<Path> webConfig) {
        return new AgentOptions(
                new ListenAddress("127.0.0.1", 0),
                segments,
                Folders.amongSegments(segments),
                List.of(),
                root,
                Duration.ofMinutes(5),
                Duration.ZERO,
                HistoryLimits.DEFAULT,
                mostSeries,
                webConfig,
                false,
                Duration.ofMillis(20));
    }

    public static Agent start(Path segments) {
        return start(segments, segments);
    }

    /** The address that an agent in another process announces. */
    public static String urlOf(Command.Running agent) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(20))
                .failFast(() ->
                        assertThat(agent.process().isAlive()).as(agent.err()).isTrue())
                .until(() -> URL.matcher(agent.err()).find());
        return URL.matcher(agent.err()).results().findFirst().orElseThrow().group();
    }

    /** Scrapes until one satisfies the test, and returns it. */
    public static Scrape scrapeUntil(String url, Predicate<Scrape> test) {
        return await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> Scrape.of(url), test);
    }
}
