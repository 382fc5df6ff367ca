package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SmallHeapTest {
    @TempDir
    Path segments;

    @Test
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
    void aStateSavedUnderALargeHeapAndCapOpensInASmallHeapWithEveryTotal() {
        for (int job = 0; job < 150; job++) {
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
            assertThat(scrape.sum("workload_descriptors_total")).isEqualTo(150_000);
        }
    }

    @Test
    void anAgentWhoseCollectorRunsOutOfMemoryExitsAndSaysSoAndTheNextHasEveryCount() {
        Script.PLAIN.run(segments, "widths 1 10 1 1 0\n");
        try (Command.Running agent = Command.java(List.of("-Xmx128m"), Starved.class, AgentProcess.serving(segments))
                .start()) {
            Agents.urlOf(agent);
            Script.PLAIN.run(segments, "widths 1 1500 32 1 0\n");
            Command.Result end = agent.finish();

            assertThat(end.status()).isEqualTo(2);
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
