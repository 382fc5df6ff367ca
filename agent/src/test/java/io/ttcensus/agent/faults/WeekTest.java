package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.daemon.AgentOptions;
import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Counters;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.agent.source.ledger.Ledger;
import io.ttcensus.agent.source.remote.AgentClient;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A week on a shared host, in which the agent's clock jumps an hour at a time. */
@Tag("long")
class WeekTest {
    private static final int HOURS = 7 * 24;
    private static final List<String> AS_NOBODY =
            List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");

    /** A row's counters start again when a shrunk workload comes back. A running decode's and all totals never do. */
    private static final Pattern NEVER_FALLS =
            Pattern.compile(".*workload=\"decode.*|ttcensus_(workload_\\w+|steps|tokens|segments_\\w+)_total.*");

    private final Random random = new Random(24);
    private final Map<String, Double> highest = new HashMap<>();

    /** By uid: descriptors, steps and tokens. Each descriptor takes a microsecond. */
    private final Map<Long, List<Long>> recorded = new HashMap<>();

    private Path segments;
    private Path program;
    private Command.Running agent;
    private String url;

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void noCounterFallsAndTheEntriesAddUpToWhatTheJobsRecorded(@TempDir Path folder, @TempDir Path state)
            throws Exception {
        assumeTrue(Command.of(AS_NOBODY, "true").run().status() == 0, "only root may act as two users");
        Files.setAttribute(folder, "unix:mode", 0755);
        segments = folder.resolve("segments");
        program = Files.setAttribute(Files.copy(Script.PLAIN.program(), folder.resolve("script")), "unix:mode", 0755);
        try (SmallFileSystem disk = new SmallFileSystem(state, "512m");
                Command.Running decode = start(0, "decode");
                Command.Running rival = start(65534, "decode")) {
            for (int hour = 0; hour < HOURS; hour++) {
                record(decode, 0, 1, 100, 32);
                record(rival, 65534, 1, 20, 1);
                runJobs(hour);
                if (hour == 50 || hour == 120) {
                    disk.fill();
                } else if (hour == 62 || hour == 126) {
                    disk.free();
                }
                boolean isAway = hour < 5 || (hour >= 80 && hour < 86);
                if (agent != null && (isAway || hour == 55 || random.nextInt(10) == 0)) {
                    Thread.sleep(random.nextInt(40));
                    kill();
                }
                if (!isAway) {
                    serve(disk, state, hour);
                }
            }
            decode.finish().succeeded();
            rival.finish().succeeded();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> new SegmentDirectory(segments).list().isEmpty());
            kill();
            serve(disk, state, HOURS);

            List<HistoryEntry> entries = AgentClient.fetchHistory(url + "/api/v1/history", Optional.empty())
                    .entries();
            Map<Long, List<Long>> found = new HashMap<>();
            for (HistoryEntry entry : entries) {
                Workload counts = AgentClient.fetch(
                                url + "/api/v1/history/" + entry.id(), Optional.empty(), AgentClient.Query.TOTALS)
                        .census()
                        .workloads()
                        .getFirst();
                assertThat(counts.total().time())
                        .isEqualTo(Elapsed.ofNanos(1000 * counts.total().ops()));
                assertThat(counts.steps().steps()).isEqualTo(entry.steps());
                found.merge(
                        entry.user().orElseThrow(),
                        List.of(counts.total().ops(), entry.steps(), entry.tokens()),
                        WeekTest::plus);
            }
            assertThat(found).isEqualTo(recorded);
            assertThat(entries)
                    .filteredOn(entry -> entry.workload().equals("decode"))
                    .hasSizeGreaterThan(140);
            assertThat(entries).anyMatch(entry -> entry.workload().equals("decode@uid65534"));
            assertThat(Stream.of("segments_pruned_total", "timelines_pruned_total", "segments_lost_total")
                            .map(Scrape.of(url)::value))
                    .containsOnly(0.0);
        } finally {
            if (agent != null) {
                agent.close();
            }
        }
    }

    /** Both users run a main.py. Each night has a burst of jobs with new names and widths. */
    private void runJobs(int hour) {
        boolean isNight = hour % 24 == 6;
        for (int job = 0; job < (isNight ? 40 : 3); job++) {
            long user = random.nextBoolean() ? 0 : 65534;
            try (Command.Running running = start(user, job == 0 ? "main.py" : "job-" + hour + "-" + job)) {
                record(running, user, 1 + random.nextInt(10_000), isNight ? 2000 : 50, 1);
                if (job % 3 != 2) {
                    running.finish().succeeded();
                }
            }
        }
    }

    private Command.Running start(long user, String workload) {
        return Command.of(user == 0 ? List.of() : AS_NOBODY, program)
                .env("TTCENSUS_DIR", segments)
                .env("TTCENSUS_WORKLOAD", workload)
                .start();
    }

    private void record(Command.Running running, long user, int firstWidth, int widths, int chips) {
        int tokens = 1 + random.nextInt(32);
        Script.tell(running, "widths %d %d %d 1 0\nrecord-step %d 0.05\n".formatted(firstWidth, widths, chips, tokens));
        recorded.merge(user, List.of((long) widths * chips, 1L, (long) tokens), WeekTest::plus);
    }

    private static List<Long> plus(List<Long> one, List<Long> other) {
        return IntStream.range(0, one.size())
                .mapToObj(i -> one.get(i) + other.get(i))
                .toList();
    }

    /** Starts an agent if there is none, and scrapes it until it has read the hour's decode and nothing else runs. */
    private void serve(SmallFileSystem disk, Path state, int hour) {
        if (agent == null) {
            agent = Command.of(
                            List.of(disk.launcher()),
                            Command.javaWords(List.of("-Xmx256m"), WeekTest.class),
                            segments,
                            state,
                            hour)
                    .start();
            url = Agents.urlOf(agent);
        }
        agent.send(hour + "\n");
        Agents.scrapeUntil(url, scrape -> {
            Counters.in(scrape).forEach((series, value) -> {
                if (NEVER_FALLS.matcher(series).matches()) {
                    assertThat(value)
                            .as(series + " in hour " + hour)
                            .isGreaterThanOrEqualTo(highest.getOrDefault(series, 0.0));
                    highest.put(series, value);
                }
            });
            return scrape.sum("steps_total", "workload=decode") == Math.min(hour + 1, HOURS)
                    && scrape.value("segments_live") <= 2;
        });
    }

    private void kill() {
        assertThat(agent.process().isAlive()).as(agent.err()).isTrue();
        assertThat(agent.err()).doesNotContain("ERROR", "damaged", "skipping");
        agent.close();
        agent = null;
    }

    /** An agent whose clock is as many hours ahead as its last line of input says. */
    public static void main(String[] arguments) throws IOException {
        AtomicLong hours = new AtomicLong(Long.parseLong(arguments[2]));
        AgentOptions usual = Agents.options(Path.of(arguments[0]), Path.of(arguments[0]), 20_000, Optional.empty());
        AgentOptions options = new AgentOptions(
                usual.listen(),
                usual.segments(),
                Path.of(arguments[1]),
                List.of(),
                usual.root(),
                usual.fitWindow(),
                Duration.ofDays(1),
                usual.history(),
                usual.maxSeries(),
                Optional.empty(),
                false,
                Duration.ofMillis(50));
        Ledger.Time time = new Ledger.Time(
                () -> System.nanoTime() + TimeUnit.HOURS.toNanos(hours.get()),
                () -> Instant.now().plus(Duration.ofHours(hours.get())),
                "one boot");
        try (Agent running = new Agent(options, Optional.empty(), time)) {
            System.err.println(running.url());
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                    .lines()
                    .forEach(line -> hours.set(Long.parseLong(line)));
        }
    }
}
