package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SmallHeapTest {
    @TempDir
    Path segments;

    @Test
    @Tag("long")
    void aSegmentTooLargeForTheHeapIsRefusedByNameAndALargerHeapCountsItWhole() {
        try (Command.Running wide = Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=wide")) {
            Script.tell(wide, "widths 1 1500 32 1 0\n");
            String name = segments.toFile().list()[0];
            Script.PLAIN.run(segments, "widths 1 10 1 1 0\n");

            for (int start = 0; start < 2; start++) {
                try (Command.Running agent =
                        AgentProcess.serve(segments, "-Xmx32m").start()) {
                    Scrape scrape = Scrape.of(Agents.urlOf(agent));

                    assertThat(scrape.sum("workload_descriptors_total")).isEqualTo(10);
                    assertThat(scrape.value("segments_skipped_total", "reason=too_large"))
                            .isEqualTo(1);
                    assertThat(scrape.value("segments_waiting")).isEqualTo(1);
                    assertThat(agent.err()).containsOnlyOnce(name).contains("-Xmx");
                }
            }
            try (Command.Running agent =
                    AgentProcess.serve(segments, "-Xmx128m").start()) {
                assertThat(Scrape.of(Agents.urlOf(agent)).sum("workload_descriptors_total"))
                        .isEqualTo(48_010);
            }
        }
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(booleans = {false, true})
    void jobsOfEverNewWidthsUnderOneNameDoNotFillTheHeap(boolean nameAlwaysHasAProcess) {
        try (Command.Running holder =
                        Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=" + (nameAlwaysHasAProcess ? "w" : "other"));
                Command.Running agent = AgentProcess.serve(segments, "-Xmx40m").start()) {
            Script.tell(holder, "widths 1 1 1 1 0\n");
            String url = Agents.urlOf(agent);
            for (int job = 1; job <= 24; job++) {
                Script.PLAIN.run(segments, "widths %d 200 32 1 0\n".formatted(200 * job));
                int made = 1 + 6400 * job;
                Agents.scrapeUntil(url, scrape -> scrape.sum("workload_descriptors_total") == made);
            }

            assertThat(agent.err()).doesNotContain("WARN", "ERROR");
        }
    }

    @Test
    @Tag("long")
    void everNewFamiliesUnderARunningNameNeverTakeTheScrapeDown() {
        try (Command.Running holder = Script.PLAIN.start(segments);
                Command.Running agent = AgentProcess.serve(segments, "-Xmx256m").start()) {
            Script.tell(holder, "widths 1 1 1 1 0\n");
            String url = Agents.urlOf(agent);
            for (int job = 0; job < 25; job++) {
                Script.PLAIN.run(segments, families(4000 * job, 4000));
                int made = 1 + 4000 * (job + 1);
                Agents.scrapeUntil(url, scrape -> scrape.sum("workload_descriptors_total") == made);
            }

            assertThat(Scrape.get(url + "/api/v1/census").statusCode()).isEqualTo(200);
            assertThat(agent.err()).doesNotContain("WARN", "ERROR");
        }
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(booleans = {false, true})
    void runningProcessesWithMoreFamiliesOrTimelinesThanFitAreServedInPartAlsoByASmallerHeap(boolean timelines) {
        List<Command.Running> writers = new ArrayList<>();
        try {
            for (int job = 0; job < 16; job++) {
                writers.add(Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=job-" + job));
                Script.tell(
                        writers.getLast(),
                        timelines
                                ? "key 0 f g 1\nrepeat 12 2\nrecord 1e-6 60000\nrecord-step 1 0.1\n"
                                        + "repeat 8 6\n" + "record 1e-6 60000\nrecord-step 1 0.1\n".repeat(2)
                                        + "record 1e-4 60000\nrecord-step 1 9\n"
                                : families(0, 4000));
            }
            for (String heap : List.of("-Xmx256m", "-Xmx96m")) {
                try (Command.Running agent = AgentProcess.serve(segments, heap).start()) {
                    String url = Agents.urlOf(agent);

                    assertThat(Scrape.of(url).value("segments_live")).isPositive();
                    assertThat(Cli.parse(new String(
                                            Scrape.get(url + "/api/v1/census?steps=typical")
                                                    .body(),
                                            StandardCharsets.UTF_8))
                                    .at("/source/warnings")
                                    .toString())
                            .contains("heap has no space");
                    agent.process().destroy();
                    assertThat(agent.finish().succeeded().err()).doesNotContain("ERROR", "OutOfMemory");
                }
            }
        } finally {
            writers.forEach(Command.Running::close);
        }
    }

    private static String families(int first, int count) {
        return IntStream.range(first, first + count)
                .mapToObj("key 0 family-%d g 1\nrecord 1e-3 1\n"::formatted)
                .collect(Collectors.joining("", "", "step 1\n"));
    }

    @Test
    @Tag("long")
    void aStateSavedUnderALargeHeapAndCapOpensInASmallHeapWithEveryTotal() {
        for (int job = 0; job < 100; job++) {
            Script.PLAIN.run(segments, "widths 1 1000 1 1 0\n", "TTCENSUS_WORKLOAD=job-" + job);
        }
        try (Command.Running agent = AgentProcess.serve(segments, "-Xmx2g")
                .env("TTCENSUS_MAX_SERIES", 1_000_000)
                .start()) {
            Agents.urlOf(agent);
        }
        try (Command.Running agent = AgentProcess.serve(segments, "-Xmx48m")
                .env("TTCENSUS_MAX_SERIES", 1_000_000)
                .start()) {
            Scrape scrape = Scrape.of(Agents.urlOf(agent));

            assertThat(scrape.value("ended_workloads", "kept=totals")).isPositive();
            assertThat(scrape.sum("workload_descriptors_total")).isEqualTo(100_000);
        }
    }

    /** The service is not restarted after status 2. */
    @ParameterizedTest
    @CsvSource({"false, 2", "true, 3"})
    @Tag("long")
    void anAgentWhoseCollectorRunsOutOfMemoryExitsAndSaysSoAndTheNextHasEveryCount(boolean underSystemd, int status) {
        Script.PLAIN.run(segments, "widths 1 10 1 1 0\n");
        try (Command.Running agent = Command.java(List.of("-Xmx128m"), Starved.class, AgentProcess.serving(segments))
                .env("NOTIFY_SOCKET", underSystemd ? segments.resolve(".notify") : "")
                .start()) {
            Agents.urlOf(agent);
            Script.PLAIN.run(segments, "widths 1 1500 32 1 0\n");
            Command.Result end = agent.finish();

            assertThat(end.status()).isEqualTo(status);
            assertThat(end.err()).contains("OutOfMemoryError", "collector has died", "No count is lost");
        }
        try (Command.Running agent = AgentProcess.serve(segments, "-Xmx128m").start()) {
            assertThat(Scrape.of(Agents.urlOf(agent)).sum("workload_descriptors_total"))
                    .isEqualTo(48_010);
        }
    }

    /** An agent that has far less of its heap than it thinks. */
    static final class Starved {
        private Starved() {}

        public static void main(String[] arguments) {
            byte[][] ballast = new byte[100][1 << 20];
            Main.main(arguments);
            Reference.reachabilityFence(ballast);
        }
    }
}
