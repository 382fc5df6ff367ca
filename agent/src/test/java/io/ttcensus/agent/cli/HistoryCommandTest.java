package io.ttcensus.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.io.TimeText;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class HistoryCommandTest {
    @TempDir
    static Path segments;

    private static Agent agent;
    private static Instant between;

    @BeforeAll
    static void runTwoBuilds() {
        String job = "key 0 mm g 1\nrepeat 40 2\nrecord %1$s 1\nrecord-step 2 %1$s\n";
        Script.PLAIN.run(segments, job.formatted("0.01"), "TTCENSUS_BUILD=v1", "TTCENSUS_WORKLOAD=a&b c");
        between = Instant.now();
        Script.PLAIN.run(
                segments, job.formatted("0.02") + "step-begin 0\n", "TTCENSUS_BUILD=v2", "TTCENSUS_WORKLOAD=a&b c");
        Script.PLAIN.run(segments, job.formatted("0.01"), "TTCENSUS_WORKLOAD=other");
        agent = Agents.start(segments);
    }

    @AfterAll
    static void stop() {
        agent.close();
    }

    @Test
    void theListIsNewestFirstAndSaysHowFarBackItReaches() {
        assertThat(entries())
                .map(entry -> entry.path("workload").asString())
                .containsExactly("other", "a&b c", "a&b c");
        JsonNode second = entries("--workload", "a&b c", "--since", between).getFirst();

        assertThat(second.propertyNames())
                .containsExactly(
                        "id",
                        "workload",
                        "user",
                        "build",
                        "began",
                        "ended",
                        "steps",
                        "tokens",
                        "seconds",
                        "slowSteps",
                        "endedInStep");
        assertThat(Stream.of("build", "steps", "tokens", "seconds", "endedInStep")
                        .map(field -> second.path(field).asString()))
                .containsExactly("v2", "40", "80", "0.8", "true");
        assertThat(entries("--until", between)).hasSize(1);
        assertThat(entries("--until", "1h")).isEmpty();
        assertThat(Cli.run("history", agent.url()).succeeded().out())
                .contains("in a step", "The history reaches back to 20", agent.url() + "/api/v1/history/");
    }

    @Test
    void diffTakesEntriesAndPeriods() {
        String history = agent.url() + "/api/v1/history/";
        String base =
                history + entries("--until", between).getFirst().path("id").asString();

        assertThat(Cli.run("diff", base, history + "period?until=" + between, "--format", "json")
                        .succeeded()
                        .out())
                .contains("a&b c");
        assertThat(Cli.run("diff", base, history + "period?since=" + between, "--workload", "a&b c")
                        .out())
                .contains("10.0", "20.0");
    }

    @Test
    void diffOfOneWorkloadHasNoWarningsOfTheOthers() {
        String period = agent.url() + "/api/v1/history/period";

        assertThat(Cli.run("diff", period, period + "?since=8h", "--workload", "other")
                        .succeeded()
                        .err())
                .doesNotContain("a&b c");
        assertThat(Cli.run("diff", period, period, "--workload", "a&b c").err())
                .contains("a&b c blends several builds");
    }

    @Test
    void diffOfTwoPeriodsLeavesOutTheEntryThatSpansTheTimeBetweenThem(@TempDir Path folder) {
        String job = "key 0 mm g 1\nrepeat 40 2\nrecord %1$s 1\nrecord-step 2 %1$s\n";
        Script.PLAIN.run(folder, job.formatted("0.01"));
        Script.PLAIN.run(folder, job.formatted("0.02") + "sleep 0.1\n" + job.formatted("0.02"));
        Script.PLAIN.run(folder, job.formatted("0.02"));
        try (Agent own = Agents.start(folder)) {
            JsonNode spanning = Cli.parse(
                            Cli.run("history", own.url(), "--format", "json").out())
                    .at("/entries/1");
            Instant during = Instant.parse(spanning.path("began").asString()).plusMillis(2);
            String period = own.url() + "/api/v1/history/period?";

            JsonNode total = Cli.parse(
                            Cli.run("diff", period + "until=" + during, period + "since=" + during, "--format", "json")
                                    .out())
                    .at("/workloads/0/total");

            assertThat(Instant.parse(spanning.path("ended").asString())).isAfter(during);
            assertThat(total.path("baseSeconds").asDouble()).isCloseTo(0.01, within(1e-9));
            assertThat(total.path("newSeconds").asDouble()).isCloseTo(0.02, within(1e-9));
        }
    }

    @Test
    void aChangeTooSmallToShowIsNotBlamedOnAnything(@TempDir Path folder) {
        for (String seconds : List.of("0.50031", "0.50033")) {
            Script.PLAIN.run(folder, "repeat 10 1\nrecord-step 1 " + seconds + "\n");
        }
        try (Agent own = Agents.start(folder)) {
            String history = own.url() + "/api/v1/history/";

            assertThat(Cli.run("diff", history + 1, history + 2).succeeded().out())
                    .contains("A step takes 500.3 ms, as before.");
        }
    }

    @Test
    void aReportOfAPeriodSaysWhatItCoversAndThatItBlendsBuilds() {
        JsonNode report = Cli.report(agent.url(), "--since", "8h", "--workload", "a&b c");

        assertThat(report.at("/workloads/0/steps").asLong()).isEqualTo(80);
        assertThat(report.at("/source/began")).isEqualTo(entries().getLast().path("began"));
        assertThat(report.at("/source/ended")).isEqualTo(entries().get(1).path("ended"));
        assertThat(report.at("/source/warnings").toString()).contains("blends several builds", "ended inside a step");
        assertThat(Cli.run("report", agent.url(), "--since", "8h").succeeded().out())
                .contains("These figures cover 20");
        assertThat(Cli.run("report", agent.url(), "--until", "2001-01-01").err())
                .contains("no entry touches that period");
    }

    @Test
    void theScrapeHasTheLatestBuildAndItsStart() {
        Scrape scrape = Scrape.of(agent.url());

        assertThat(scrape.values("workload_build_info")).containsExactly(1.0);
        assertThat(scrape.value("workload_build_info", "build=v2")).isOne();
        assertThat(scrape.value("workload_start_time_seconds", "workload=other"))
                .isBetween((double) between.getEpochSecond(), between.getEpochSecond() + 100.0);
    }

    @Test
    void whatCannotBeAnsweredIsRefusedWithItsCause() {
        String history = agent.url() + "/api/v1/history/";

        Cli.assertRefused(Cli.run("report", history + "99"), "no such entry");
        Cli.assertRefused(Cli.run("report", history.replace("http://", "") + "99"), "no such entry");
        Cli.assertRefused(Cli.run("report", agent.url(), "--since", "1h", "--workload", "none"), "lists what ran");
        Cli.assertRefused(Cli.run("report", history + "period?since=yesterday"), "\"yesterday\" is not a time");
        Cli.assertRefused(Cli.run("report", history + "1", "--recent"), "--recent");
        Cli.assertRefused(Cli.run("report", "saved.json", "--since", "8h"), "only an agent has a history");
        Cli.assertRefused(Cli.run("history", agent.url(), "--since", "1h", "--until", "2h"), "--since");
        Cli.assertRefused(Cli.run("serve", "--history-size", "lots"), "--history-size", "500MB");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-01-31T22:00:00Z",
                "2026-02-01T00:00+02:00",
                "2026-02-01T00:00 02:00",
                "2026-01-31 22:00:00 UTC",
                "2h"
            })
    void timesAreReadAsUsersAndQueriesWriteThem(String text) {
        assertThat(TimeText.instant(text, Instant.parse("2026-02-01T00:00:00Z"), "since"))
                .isEqualTo("2026-01-31T22:00:00Z");
    }

    private static List<JsonNode> entries(Object... options) {
        Object[] words = Stream.concat(Stream.of("history", agent.url(), "--format", "json"), Arrays.stream(options))
                .toArray();
        return Cli.parse(Cli.run(words).succeeded().out())
                .path("entries")
                .valueStream()
                .toList();
    }
}
