package io.ttcensus.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.bindings.sdk.Bundle;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The expected figures are those that the simulated server's source plants. */
class DemoTest {
    private static final String SIMULATION = "This is a simulation: no card is involved, and every time is made up.";

    /** How much longer the 120 matmuls of a step take with the narrow block: they have 63,488 tiles in each layer. */
    private static final double REGRESSION_SECONDS = 24 * 63_488 * (10.5e-9 - 3.15e-9);

    @TempDir
    Path temporary;

    @TempDir
    Path real;

    @Test
    void theFirstSecondsShowWhatWasPlantedAndNothingIsLeftBehind() {
        try (Command.Running demo = demo().env("TTCENSUS_DIR", real)
                .env("TTCENSUS_DISABLE", 1)
                .env("TTCENSUS_FAMILY", "none")
                .start()) {
            String url = Agents.urlOf(demo);
            JsonNode workload =
                    awaitDecode(url, each -> stalls(each.path("slowSteps")).size() == 1);

            assertLines(workload);
            assertReplays(workload);
            assertWaits(workload);
            assertStall(workload);
            assertAdvice(workload);
            assertHistory(url + "/api/v1/history");
            assertThat(workload.path("simulation").asString()).isEqualTo(SIMULATION);
            assertThat(Cli.run("report", url).out()).contains("=\n" + SIMULATION);
            assertThat(Cli.run("top", url).out()).contains(SIMULATION);

            List<ProcessHandle> children = demo.process().children().toList();
            demo.signal("TERM");
            Command.Result result = demo.finish().succeeded();
            assertThat(result.out()).isEqualTo(url + "/\n");
            assertThat(result.err())
                    .contains("no card is involved", url + "/metrics")
                    .doesNotContain("WARN");
            assertThat(children).singleElement().matches(child -> !child.isAlive());
            assertThat(temporary).isEmptyDirectory();
            assertThat(real).isEmptyDirectory();
        }
    }

    private static void assertLines(JsonNode workload) {
        JsonNode families = workload.path("families");
        assertThat(workload.at("/goodShare/byFamily").asDouble()).isGreaterThan(0.8);
        Map.of("gdn", List.of(12e-6, 200e-9), "eltwise", List.of(4e-6, 25e-9)).forEach((family, planted) -> {
            JsonNode fit = Cli.find(families, "family", family).path("fit");
            assertThat(fit.path("verdict").asString()).isEqualTo("good");
            assertThat(fit.path("fixedSeconds").asDouble()).isCloseTo(planted.getFirst(), withinPercentage(1));
            assertThat(fit.path("perTileSeconds").asDouble()).isCloseTo(planted.getLast(), withinPercentage(1));
        });
        assertThat(Cli.find(families, "family", "Matmul")
                        .at("/fit/perTileSeconds")
                        .asDouble())
                .isCloseTo(10.5e-9, withinPercentage(3));
        assertThat(families.valueStream())
                .filteredOn(family -> family.at("/fit/verdict").asString().equals("poor"))
                .map(family -> family.path("family").asString())
                .containsExactly("LayerNorm");
    }

    private static void assertReplays(JsonNode workload) {
        assertThat(workload.path("replayCauses")).singleElement().satisfies(cause -> {
            assertThat(cause.path("function").asString()).isEqualTo("conv");
            assertThat(cause.path("blames").asString()).isEqualTo("gdn/delta");
            assertThat(cause.at("/evidence/rateAfter").asDouble()).isCloseTo(0.1, within(0.02));
        });
    }

    private static void assertWaits(JsonNode workload) {
        JsonNode latency = workload.path("interTokenLatency");
        assertThat(Cli.find(latency.path("phases"), "phase", "prefill")
                                .path("seconds")
                                .asDouble()
                        / latency.path("seconds").asDouble())
                .isBetween(0.03, 0.2);
        assertThat(latency.path("longest").findValuesAsString("phase")).contains("prefill", "decode");
        assertThat(latency.path("byUsers")).hasSizeGreaterThan(5);
    }

    private static void assertStall(JsonNode workload) {
        JsonNode stall = stalls(workload.path("slowSteps")).getFirst();
        assertThat(stall.path("sentence").asString()).contains("Matmul/-/14336 on chip 2");
        assertThat(stall.at("/culprit/extraSeconds").asDouble()).isCloseTo(0.3, within(0.001));
        assertThat(Duration.between(instant(workload, "/settings/started"), instant(stall, "/at")))
                .isLessThan(Duration.ofSeconds(20));
    }

    /** The best change is to undo the regression, and its price is what that cost. */
    private static void assertAdvice(JsonNode workload) {
        JsonNode best = workload.at("/levers/0");
        double tokensPerStep =
                workload.path("tokens").asDouble() / workload.path("steps").asDouble();
        assertThat(best.path("basis").asString()).isEqualTo("modelled");
        assertThat(best.at("/changes/0/code").asString()).contains("in0_block_w=8");
        assertThat(best.at("/changes/0/changesOutput").asBoolean()).isFalse();
        assertThat(best.path("savingSecondsPerToken").asDouble() * tokensPerStep)
                .isCloseTo(REGRESSION_SECONDS, withinPercentage(10));
        assertThat(workload.path("causes").findValuesAsString("cause"))
                .contains("below_limit", "few_cores", "collective");
        assertThat(workload.at("/pace/limitStepSeconds").asDouble()).isPositive();
        // The earlier build's ops are in the history alone.
        assertThat(workload.path("families").findValuesAsString("in0_block_w")).containsOnly("1");
    }

    private static void assertHistory(String history) {
        JsonNode entries = Cli.parse(Cli.run("history", history.replace("/api/v1/history", ""), "--format", "json")
                        .out())
                .path("entries");
        // On the hour, the running workloads get entries too.
        assertThat(entries.valueStream()
                        .map(entry -> "%s %s %s".formatted(entry.get("id"), entry.get("workload"), entry.get("build"))))
                .contains("1 \"demo\" \"1.0\"", "3 \"demo\" \"1.1\"");

        Command.Result diff = Cli.run("diff", history + "/1", history + "/3", "--format", "json");
        assertThat(diff.status()).isEqualTo(1);
        assertThat(diff.err()).isEmpty();
        JsonNode workload = Cli.parse(diff.out()).at("/workloads/0");
        assertThat(workload.path("regressedFamilies").toString()).isEqualTo("[\"Matmul\"]");
        assertThat(workload.at("/contributions/0/detail").asString()).contains("in0_block_w 8 → 1");
        assertThat(workload.at("/contributions/0/extraSeconds").asDouble())
                .isCloseTo(REGRESSION_SECONDS, withinPercentage(1));
    }

    @Test
    @Tag("long")
    void eachFaultThatIsAskedForIsFound() throws IOException {
        Files.writeString(real.resolve("notes"), "A state folder that is in use gets no past runs.");
        try (Command.Running demo = demo("--slow-chip", "0", "--stall", "1s", "--hang", "--state-dir", real)
                .start()) {
            String url = Agents.urlOf(demo);
            JsonNode workload = awaitDecode(url, each -> each.at("/now/hang").has("family"));

            assertThat(workload.at("/now/hang/sentence").asString()).contains("Matmul/-/14336 on chip 3");
            assertThat(stalls(workload.path("slowSteps"))).hasSize(1);
            assertThat(workload.at("/chips/devices").findValuesAsString("slow"))
                    .containsExactly("false", "true", "false", "false");
            assertThat(Cli.run("history", url).out()).doesNotContain(" 1.0 ");

            ProcessHandle server = demo.process().children().findAny().orElseThrow();
            demo.signal("KILL");
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> server.info().command().isEmpty());
        }
    }

    @Test
    void theServerGivesUpOnAHangAndTheFailedStepIsPartOfATokensTime() throws IOException {
        Command.of(Bundle.writeDemoServer(temporary), 1, 600, 200, "hang", 2)
                .env("TTCENSUS_DIR", real)
                .run()
                .succeeded();
        try (Agent agent = Agents.start(real)) {
            JsonNode workload = awaitDecode(agent.url(), _ -> true);
            double served = workload.at("/timedSteps/seconds").asDouble();

            assertThat(workload.path("failedSteps").asLong()).isEqualTo(1);
            assertThat(workload.path("steps").asLong()).isEqualTo(199);
            assertThat(Cli.find(workload.path("levers"), "lever", "end_failures")
                            .path("shareOfToken")
                            .asDouble())
                    .isCloseTo(20 / (20 + served), within(0.01));
            assertThat(workload.path("breakdown").has("note")).isFalse();
        }
    }

    @Test
    void aFaultCanBeTypedOnTheTerminal() throws IOException {
        String onTerminal = "import pty, sys; pty.spawn(sys.argv[1:])";
        try (Command.Running server = Command.of(
                        "python3", "-c", onTerminal, Bundle.writeDemoServer(temporary), 1, 0, 0)
                .env("TTCENSUS_DIR", real)
                .start()) {
            server.send("help\n slow-chip\nslow-chip\n");

            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(server.out())
                            .containsSubsequence("type stall, hang or slow-chip", "take 30% longer", "take 0% longer"));
        }
    }

    private Command demo(Object... options) {
        return Command.java(
                List.of("-Djava.io.tmpdir=" + temporary),
                Main.class,
                "demo",
                List.of("--listen", "127.0.0.1:0", "--root", real),
                List.of(options));
    }

    private static JsonNode awaitDecode(String url, Predicate<JsonNode> test) {
        return await().atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> Cli.report(url).at("/workloads/0"), test);
    }

    /** A machine that holds the server up for a second makes a slow step too, outside ops. */
    private static List<JsonNode> stalls(JsonNode slowSteps) {
        return slowSteps
                .valueStream()
                .filter(step -> step.at("/culprit/kind").asString().equals("op"))
                .toList();
    }

    private static Instant instant(JsonNode node, String pointer) {
        return Instant.parse(node.requiredAt(pointer).asString());
    }
}
