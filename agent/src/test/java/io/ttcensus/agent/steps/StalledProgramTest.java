package io.ttcensus.agent.steps;

import static io.ttcensus.testing.StepLines.repeat;
import static io.ttcensus.testing.StepLines.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.daemon.AgentOptions;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import io.ttcensus.testing.StepLines;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** From a C program's stall to every output of an agent. */
class StalledProgramTest {
    private static final String USUAL = step(30, "0 mm 20", "1 add 1");
    private static final String STALLED = repeat(20, USUAL) + step(730, "0 mm 20", "1 add 701") + repeat(20, USUAL);

    @TempDir
    Path segments;

    @TempDir
    Path folder;

    private Agent agent() {
        AgentOptions usual = Agents.options(segments, segments, 20_000, Optional.empty());
        return Agents.start(new AgentOptions(
                usual.listen(),
                segments,
                folder.resolve("state"),
                List.of(),
                segments,
                usual.fitWindow(),
                Duration.ZERO,
                usual.history(),
                20_000,
                Optional.empty(),
                false,
                Duration.ofMillis(20)));
    }

    @Test
    void anAgentStartedAfterThousandsOfStepsNamesTheStalledOpAlsoAfterItsOwnRestart() throws Exception {
        String first = "key 0 matmul mm 64\nbegin 0\nend 0\nkey 3 eltwise add 128\nbegin 0\n";
        String last = "end 0\nstep 1\n";
        Instant before = Instant.now();
        Script.PLAIN.run(
                segments, repeat(2000, first + last) + first + "sleep 0.7\n" + last + repeat(3000, first + last));

        for (int start = 0; start < 2; start++) {
            try (Agent agent = agent()) {
                JsonNode slow = Cli.report(agent.url()).at("/workloads/0/slowSteps/0");
                assertThat(Stream.of("family", "function", "tiles", "device")
                                .map(field -> slow.path("culprit").path(field).asString()))
                        .containsExactly("eltwise", "add", "128", "3");
                assertThat(slow.at("/culprit/extraSeconds").asDouble())
                        .isBetween(0.69, slow.path("seconds").asDouble());
                assertThat(slow.path("typicalSeconds").asDouble()).isLessThan(0.01);
                assertThat(Instant.parse(slow.path("at").asString())).isBetween(before, Instant.now());
                assertThat(Scrape.of(agent.url()).value("slow_steps_total", "family=eltwise"))
                        .isPositive();
                assertThat(Trace.of(agent.url()).slices())
                        .filteredOn(slice -> slice.args().has("culprit") && slice.nanos() > 690_000_000)
                        .map(slice ->
                                slice.track() + " " + slice.args().path("row").asString())
                        .containsExactly("chip 3 eltwise/add/128");
                await().until(() -> new SegmentDirectory(segments).list().isEmpty());
            }
        }
    }

    @Test
    void reportAndTopListItAndMarkTheMeansThatItHasMoved() {
        Script.PLAIN.run(segments, STALLED);
        try (Agent agent = Agents.start(segments)) {
            JsonNode workload = Cli.report(agent.url()).at("/workloads/0");

            assertThat(Cli.run("report", agent.url()).succeeded().out().replaceAll("\\s+", " "))
                    .contains(
                            "1 of 41 steps was slow",
                            "730.0 ms, against a typical 30.00 ms. It spent 700.0 ms more than usual in add/g/8 on chip 1.",
                            "Slow steps have raised the mean step, the mean of add/g/8.")
                    .containsPattern("from slow steps mm/g/8 .* add/g/8 .* 94.5%");
            assertThat(Cli.run("top", agent.url()).succeeded().out())
                    .contains("slow step of 730.0 ms: 700.0 ms more than usual in add/g/8 on chip 1", "have raised");
            assertThat(workload.at("/pace/meanNote").asString()).isEqualTo("36.3% is from slow steps");
            assertThat(Cli.find(workload.path("families"), "family", "add").findValuesAsString("meanNote"))
                    .containsExactly("94.5% is from slow steps", "94.5% is from slow steps");
            assertThat(Cli.find(workload.path("families"), "family", "mm").findValues("meanNote"))
                    .isEmpty();
        }
    }

    @Test
    void aSavedReportKeepsTheRecordsWhole() throws Exception {
        Script.PLAIN.run(segments, STALLED);
        StepLog recorded = SegmentFolders.read(segments).workloads().getFirst().log();
        Path saved = folder.resolve("saved.json");
        try (Agent agent = Agents.start(segments)) {
            Cli.run("report", agent.url(), "--output", saved).succeeded();
            assertThat(Trace.of(saved)).isEqualTo(Trace.of(agent.url()));
        }

        assertThat(ReportJson.read(new StringReader(Files.readString(saved)), "saved")
                        .census()
                        .workloads()
                        .getFirst()
                        .log())
                .isEqualTo(recorded);
    }

    @Test
    void theRecentWindowHasAllAnswersOfLateStepsAndNoneOfEarlyOnes() {
        String old = StepLines.ops("0 old 900") + "late-step 1 0.9 -1 3600\n";
        Script.PLAIN.run(segments, repeat(10, USUAL) + old);
        try (Agent _ = agent()) {
            await().until(() -> new SegmentDirectory(segments).list().isEmpty());
        }
        try (Agent agent = agent()) {
            Script.PLAIN.run(segments, STALLED);
            Agents.scrapeUntil(agent.url(), scrape -> scrape.sum("steps_total") == 51);
            JsonNode recent = Cli.report(agent.url(), "--recent");

            // The first run's counts belong in a whole window, and this agent does not know when they were made.
            assertThat(recent.at("/source/recentSeconds").asDouble()).isStrictlyBetween(0.0, 300.0);
            assertThat(Profiles.rows(recent)).containsExactly("mm/g/8 41 820000000", "add/g/8 41 741000000");
            assertThat(recent.at("/workloads/0/pace/tokenSeconds").asDouble()).isCloseTo(1.93 / 41, within(1e-9));
            assertThat(recent.at("/workloads/0/slowSteps").findValuesAsString("family"))
                    .containsExactly("add");
            assertThat(Cli.report(agent.url()).at("/workloads/0/slowSteps").findValuesAsString("family"))
                    .containsExactly("old", "add");
            for (String command : List.of("report", "top")) {
                assertThat(Cli.run(command, agent.url(), "--recent").succeeded().out())
                        .containsPattern("of the last [\\d.]+ m?s alone")
                        .contains("add/g/8")
                        .doesNotContain("old/g/8");
            }
        }
    }

    @Test
    void aWindowThatHoldsEverythingHasTheSameAnswersAsTheTotals() {
        try (Agent agent = Agents.start(segments)) {
            Script.PLAIN.run(segments, STALLED + step(30, "0 mm 25 1", "1 add 1"));
            Scrape scrape = Agents.scrapeUntil(
                    agent.url(), seen -> seen.sum("steps_total") == 42 && seen.sum("segments_live") == 0);
            ObjectNode recent = (ObjectNode) Cli.report(agent.url(), "--recent").at("/workloads/0");
            ObjectNode all = (ObjectNode) Cli.report(agent.url()).at("/workloads/0");

            assertThat(recent.without("now").toPrettyString())
                    .isEqualTo(all.without("now").toPrettyString());
            assertThat(scrape.value("lever_saving_seconds", "window=recent", "lever=end_replays"))
                    .isCloseTo(5e-3 / 42, within(1e-9));
            assertThat(scrape.value("token_slowest_device_seconds", "window=recent"))
                    .isPositive();
        }
    }

    @Test
    void aFileHasNoRecentWindowAndAProfileWithoutStepsNoTrace() {
        Cli.assertRefused(Cli.run("report", Profiles.described(), "--recent"), "--recent needs an agent");
        Cli.assertRefused(Cli.run("report", Profiles.described(), "--format", "trace"), "no step record");
    }

    @Test
    void aHangIsInTheJsonTheReportAndTopWithTheChipThatTheOthersWaitFor() {
        try (Agent agent = Agents.start(segments);
                Command.Running inOp = Script.PLAIN.start(segments);
                Command.Running stopped = Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=stopped");
                Command.Running idle = Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=idle")) {
            Script.tell(idle, USUAL);
            Script.tell(stopped, USUAL);
            stopped.signal("STOP");
            Script.tell(inOp, USUAL + "key 0 AllGather - 8\nbegin 1\nkey 1 gdn conv 8\nbegin 0\n");
            JsonNode workloads = await().atMost(Duration.ofSeconds(60))
                    .until(
                            () -> Cli.report(agent.url()).path("workloads"),
                            all -> all.findValues("hang").size() == 2
                                    && all.findValuesAsString("state").stream()
                                            .sorted()
                                            .toList()
                                            .equals(List.of("hung", "hung", "idle"))
                                    && all.toString().contains("It hangs: gdn"));
            JsonNode hang = Cli.find(workloads, "name", "w").at("/now/hang");

            assertThat(hang.path("family").asString() + " " + hang.path("device"))
                    .isEqualTo("gdn 1");
            assertThat(hang.path("seconds").asDouble()).isGreaterThan(3);
            for (String command : List.of("report", "top")) {
                assertThat(Cli.run(command, agent.url()).succeeded().out())
                        .contains("It hangs: gdn/conv/8 on chip 1 has not ended after", "its process is stopped");
            }
        }
    }
}
