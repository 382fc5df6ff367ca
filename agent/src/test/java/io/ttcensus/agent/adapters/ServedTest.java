package io.ttcensus.agent.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.bindings.sdk.Bundle;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * A made-up server prints what its users got. The cases mostly sleep, so they all run at once, each as a workload of its
 * own name. One whose name starts with "bare-" has no engine. A busy machine may add slow steps of its own.
 */
class ServedTest {
    private static final List<String> CASES = List.of(
            "steady",
            "speculative",
            "block",
            "stall",
            "prefills",
            "idle",
            "timeout",
            "timeout_blocking",
            "grown",
            "third",
            "late_class",
            "bare-stall",
            "bare-prefills",
            "bare-idle",
            "bare-speculative",
            "bare-timeout");
    private static final Map<String, JsonNode> TRUTHS = new HashMap<>();
    private static Agent agent;
    private static JsonNode workloads;

    @BeforeAll
    static void serve(@TempDir Path folder) throws IOException {
        Bundle.writeSdk(folder.resolve("sdk"));
        WithSdk.sdk = folder.resolve("sdk");
        Path segments = Files.createDirectory(folder.resolve("segments"));
        Map<String, Command.Running> running = new HashMap<>();
        for (String name : CASES) {
            Command command = Command.of(
                            WithSdk.PYTHON,
                            "-B",
                            WithSdk.PYTHON_SOURCES.resolve("served.py"),
                            name.replace("bare-", ""))
                    .env("PYTHONPATH", WithSdk.hooked(WithSdk.PYTHON_SOURCES))
                    .env("TTCENSUS_DIR", segments)
                    .env("TTCENSUS_WORKLOAD", name);
            running.put(name, (name.startsWith("bare-") ? command.env("NO_ENGINE", 1) : command).start());
        }
        running.forEach((name, each) -> TRUTHS.put(name, Cli.parse(each.finish().out())));
        agent = Agents.start(segments);
        workloads = Cli.report(agent.url()).path("workloads");
    }

    @AfterAll
    static void stop() {
        agent.close();
    }

    private static JsonNode report(String name) {
        return Cli.find(workloads, "name", name);
    }

    private static List<JsonNode> slowSteps(String name, double minSeconds) {
        return report(name)
                .path("slowSteps")
                .valueStream()
                .filter(step -> step.path("seconds").asDouble() > minSeconds)
                .toList();
    }

    static List<String> exactCases() {
        return CASES.stream().filter(name -> !name.equals("bare-speculative")).toList();
    }

    @ParameterizedTest
    @MethodSource("exactCases")
    void countsAreExactAndSpeedsAreThoseThatUsersSaw(String name) {
        JsonNode truth = TRUTHS.get(name);
        JsonNode report = report(name);
        JsonNode latency = report.path("interTokenLatency");

        assertThat(report.path("steps")).isEqualTo(truth.path("steps"));
        assertThat(report.path("tokens")).isEqualTo(truth.path("tokens"));
        assertThat(report.path("deliveredTokens")).isEqualTo(truth.path("delivered"));
        for (String speed : List.of("throughputTokensPerSecond", "userTokensPerSecond")) {
            assertThat(report.at("/pace/" + speed).asDouble())
                    .as(speed)
                    .isCloseTo(truth.path(speed).asDouble(), withinPercentage(5));
        }
        assertThat(latency.path("phases")
                        .valueStream()
                        .mapToDouble(each -> each.path("seconds").asDouble())
                        .sum())
                .isCloseTo(latency.path("seconds").asDouble(), within(1e-6));
        assertThat(report.path("failedSteps").asInt()).isEqualTo(name.contains("timeout") ? 1 : 0);
    }

    @Test
    void withoutAnEngineOnlyTheDraftsOfEachUsersLastStepAreMissed() {
        assertThat(report("bare-speculative").path("tokens").asInt()).isEqualTo(200 - 2 * 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"speculative", "bare-speculative"})
    void aDraftersOpsBelongToDecode(String name) {
        assertThat(report(name).path("families").findValuesAsString("family")).contains("ArgMax");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stall", "bare-stall"})
    void aPauseThatUsersWaitThroughIsASlowStepOnTheHost(String name) {
        assertThat(slowSteps(name, 2)).hasSize(1);
        assertThat(report(name).at("/interTokenLatency/longest/0/phase").asString())
                .isEqualTo("host");
        assertThat(report(name).at("/interTokenLatency/maxSeconds").asDouble()).isBetween(2.0, 3.0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"prefills", "bare-prefills"})
    void promptsThatHoldUsersUpAreNamedAndMakeNoSlowStep(String name) {
        assertThat(report(name).at("/interTokenLatency/longest").valueStream().limit(5))
                .map(gap -> gap.path("sentence").asString())
                .hasSize(5)
                .allMatch(text -> text.startsWith("a prefill of 8,000 prompt tokens held 4 users for "));
        assertThat(slowSteps(name, 0.7)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"idle", "idle-prefill", "bare-idle", "bare-idle-prefill"})
    void aShortPauseWithoutUsersIsInNoStep(String name) {
        assertThat(slowSteps(name, 0.7)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"grown, 0.5, 1", "third, 0.2, 18"})
    void stallsAreFoundAfterTheBatchHasGrownAndOnEveryThirdStep(String name, double seconds, int stalls) {
        assertThat(slowSteps(name, seconds)).isNotEmpty();
        assertThat(Scrape.of(agent.url()).sum("slow_steps_total", "workload=" + name))
                .isGreaterThanOrEqualTo(stalls);
    }

    @ParameterizedTest
    @ValueSource(strings = {"timeout", "timeout_blocking"})
    void aStepThatThrowsHasItsTimeAndItsOpsAndIsExportedAfterTheProcessHasGone(String name) {
        Scrape scrape = Scrape.of(agent.url());

        assertThat(report(name).at("/stepDetails/failedSeconds").asDouble()).isBetween(5.0, 7.0);
        assertThat(scrape.value("failed_steps_total", "workload=" + name)).isEqualTo(1);
        assertThat(scrape.sum("descriptors_total", "workload=" + name)
                        + scrape.sum("untimed_descriptors_total", "workload=" + name))
                .isEqualTo(21);
    }

    @Test
    void theScrapeHasTheSameTokensWaitsAndPhases() {
        Scrape scrape = Scrape.of(agent.url());
        String workload = "workload=prefills";
        double waited = report("prefills").at("/interTokenLatency/seconds").asDouble();

        assertThat(scrape.value("delivered_tokens_total", workload)).isEqualTo(249);
        assertThat(scrape.value("inter_token_latency_seconds_count", workload)).isEqualTo(240);
        assertThat(scrape.value("inter_token_latency_seconds_bucket", workload, "le=0.805306368"))
                .isEqualTo(220);
        assertThat(scrape.value("inter_token_latency_seconds_sum", workload)).isCloseTo(waited, within(1e-6));
        assertThat(scrape.sum("inter_token_phase_seconds_total", workload)).isCloseTo(waited, within(1e-6));
        assertThat(scrape.value("inter_token_phase_seconds_total", workload, "phase=prefill"))
                .isGreaterThan(5 * 4 * 0.8);
    }

    @Test
    void theReportAndTopLeadWithLatencyAndADiffShowsItWithoutGatingIt(@TempDir Path folder) {
        for (String name : List.of("steady", "prefills")) {
            Cli.run("report", agent.url(), "--workload", name, "--output", folder.resolve(name + ".json"))
                    .succeeded();
        }

        assertThat(Cli.run("report", folder.resolve("prefills.json"))
                        .succeeded()
                        .out()
                        .lines()
                        .skip(2)
                        .findFirst())
                .hasValueSatisfying(line -> assertThat(line).startsWith("Inter-token latency: mean "));
        assertThat(Cli.run("top", agent.url()).succeeded().out())
                .contains("prefills (realtime clock)\nInter-token latency: mean ");
        assertThat(Cli.run("diff", folder.resolve("steady.json"), folder.resolve("prefills.json"), "--gate", "rows")
                        .succeeded()
                        .out())
                .contains("are not gated", "mean in prefill", "p99");
    }
}
