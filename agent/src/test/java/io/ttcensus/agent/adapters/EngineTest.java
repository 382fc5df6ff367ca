package io.ttcensus.agent.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Against a stand-in for vLLM's engine. Four users get 41 tokens each, and a prompt of 300 ms arrives meanwhile. */
class EngineTest extends WithSdk {
    private static final Path SERVE = PYTHON_SOURCES.resolve("engines/serve.py");

    /** {@code way} is how ttcensus gets into the server: as the wheel's plugin, or by the hook of "run". */
    private Command server(String name, String way) throws IOException {
        return python(
                way.equals("wheel") ? asInstalled() + ":" + PYTHON_SOURCES : hooked(PYTHON_SOURCES), "-B", SERVE, name);
    }

    private static double phase(JsonNode report, String name) {
        return Cli.find(report.at("/interTokenLatency/phases"), "phase", name)
                .path("seconds")
                .asDouble();
    }

    @ParameterizedTest
    @CsvSource({
        "plain, wheel, tiny",
        "overlapped, run, tiny",
        "lanes, wheel, tiny",
        "chunked, run, tiny",
        "abort, run, tiny",
        "preemption, wheel, tiny",
        "worker, wheel, Generator",
        "worker, run, Generator"
    })
    void eachTokenAndEachWaitCountsOnce(String name, String way, String workload) throws IOException {
        Command.Result result = server(name, way).run().succeeded();
        JsonNode truth = Cli.parse(result.out());
        JsonNode report = report(workload);

        assertThat(result.err()).isEmpty();
        assertThat(report.path("deliveredTokens")).isEqualTo(truth.path("delivered"));
        assertThat(report.path("tokens")).isEqualTo(truth.path("tokens"));
        assertThat(report.at("/interTokenLatency/count")).isEqualTo(truth.path("tokens"));
        assertThat(report.at("/interTokenLatency/seconds").asDouble())
                .isCloseTo(truth.path("seconds").asDouble(), withinPercentage(3));
        assertThat(report.path("steps").asInt()).isBetween(37, 57);
        assertThat(phase(report, "prefill")).isGreaterThan(2 * 0.25);
        assertThat(phase(report, "unscheduled") > 0.15).isEqualTo(name.equals("preemption"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"stall", "overlapped stall"})
    void aStallOfTheEngineIsTimeOnTheHostAlsoWhileAStepIsInFlight(String name) throws IOException {
        server(name, "wheel").run().succeeded();

        // Four users waited a second each.
        assertThat(phase(report("tiny"), "host")).isGreaterThan(3);
    }

    @Test
    void nothingOfARequestIsRecorded() throws Exception {
        server("worker", "run").run().succeeded();

        assertThat(SegmentFolders.read(segments).workloads())
                .map(Workload::name)
                .containsExactlyInAnyOrder("Generator", "Generator-prefill", "Generator-other");
        try (Stream<Path> files = Files.list(segments)) {
            for (Path file : files.toList()) {
                try (var bytes = Files.newInputStream(file)) {
                    assertThat(new String(bytes.readNBytes(1 << 20), StandardCharsets.ISO_8859_1))
                            .doesNotContain("secret");
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"failure", "worker-failure"})
    void aFailureCountsOnceAndReachesTheServerUnchanged(String name) throws IOException {
        Command.Result result = server(name, "wheel").run();

        assertThat(result.err().strip())
                .endsWith("RuntimeError: the runner failed")
                .doesNotContain("ttcensus: ");
        assertThat(scrape().sum("failed_steps_total")).isEqualTo(1);
    }

    @Test
    void requestsThatWaitWhileNoStepRunsAreAHangBeforeTheirFirstToken() throws IOException {
        try (Agent agent = Agents.start(segments);
                Command.Running _ = server("starved", "wheel").start()) {
            Scrape scrape = Agents.scrapeUntil(agent.url(), seen -> seen.sum("step_inflight_seconds") > 3.5);

            assertThat(scrape.value("requests_queued")).isEqualTo(4);
            assertThat(scrape.value("requests_running")).isZero();
            assertThat(scrape.value("delivered_tokens_total")).isZero();
            assertThat(Cli.report(agent.url())
                            .at("/workloads/0/now/hang/sentence")
                            .asString())
                    .matches("It hangs: no step has run for .*, with 4 requests waiting.");
        }
    }

    @Test
    void anUnknownReleaseCostsTheFeatureOnceAndTheModelCountsTheTokens() throws IOException {
        Command.Result result =
                server("worker", "wheel").env("FINISHED_FIELD", "renamed").run().succeeded();

        assertThat(result.err()).hasLineCount(1).contains("vLLM's engine is not followed", "finished_req_ids");
        assertThat(report("Generator").path("tokens"))
                .isEqualTo(Cli.parse(result.out()).path("tokens"));
    }

    @Test
    void aProgramCanSayWhoWaitsAndAStepThatRaisesHasFailed() {
        for (String ttnn :
                new String[] {"", "import ttnn; ttnn.silu(ttnn.Tensor((1, 1, 32, 32), ttnn.MeshDevice(0)))"}) {
            python(hooked(PYTHON_SOURCES), "-B", "-c", ttnn + """

                    import contextlib, time, ttcensus
                    for pause in (0.3, 1.2):
                        ttcensus.requests(2, 0)
                        time.sleep(pause)
                        with ttcensus.decode_step(2):
                            pass
                        ttcensus.requests(0, 0)
                        time.sleep(0.3)
                    with contextlib.suppress(KeyError), ttcensus.decode_step(2):
                        raise KeyError
                    with contextlib.suppress(KeyboardInterrupt), ttcensus.decode_step(2):
                        raise KeyboardInterrupt
                    """)
                    .env("TTCENSUS_WORKLOAD", "w" + ttnn.length())
                    .run()
                    .succeeded();
            JsonNode report = report("w" + ttnn.length());

            assertThat(phase(report, "host")).isBetween(3.0, 3.5);
            assertThat(report.at("/timedSteps/seconds").asDouble()).isBetween(1.5, 1.75);
            assertThat(report.path("deliveredTokens").asInt()).isEqualTo(8);
            assertThat(report.path("failedSteps").asInt()).isEqualTo(1);
        }
    }

    @Test
    void aGeneratorIsFoundWheneverItIsDefinedAndOtherClassesSeeTheirOwnFrame() {
        python(hooked(PYTHON_SOURCES), "-B", "-c", """
                import sys, ttnn
                class Spy(type):
                    def __init__(cls, *_):
                        cls.definer = sys._getframe(1).f_code.co_name
                def other():
                    class Plain(metaclass=Spy):
                        pass
                    return Plain.definer
                def late():
                    class Demo:
                        def decode_forward(self, tokens, start_pos):
                            return tokens
                    return Demo()
                assert other() == "other"
                model = late()
                for step in range(5):
                    model.decode_forward([[0]] * 3, [step, 9 + step, -1][:: 1 - 2 * (step % 2)])
                """)
                .env("TTCENSUS_WORKLOAD", "w")
                .run()
                .succeeded();

        assertThat(report("w").path("steps").asInt()).isEqualTo(5);
        assertThat(report("w").path("tokens").asInt()).isEqualTo(10);
    }

    @Test
    void withoutAStepTheReportSaysHowToMarkOneAndWithOneWarmUpGetsNoAdvice() {
        String op = "import ttcensus, ttnn\nttnn.silu(ttnn.Tensor((1, 1, 32, 32), ttnn.MeshDevice(0))).cpu()\n";
        python(hooked(PYTHON_SOURCES), "-B", "-c", op)
                .env("TTCENSUS_WORKLOAD", "none")
                .run()
                .succeeded();
        python(hooked(PYTHON_SOURCES), "-B", "-c", op + "with ttcensus.decode_step(1): pass")
                .env("TTCENSUS_WORKLOAD", "one")
                .run()
                .succeeded();

        assertThat(report("none-other").path("notices").toString()).contains("No step was seen", "decode_step");
        assertThat(report("one-other").path("notices").toString()).doesNotContain("No step was seen");
        assertThat(report("one-other").path("whyNoLever").asString()).contains("warm-up get no advice");
    }
}
