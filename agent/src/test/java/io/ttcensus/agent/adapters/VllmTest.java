package io.ttcensus.agent.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Against the stand-in of vLLM's worker. Each has two submeshes of one chip, and makes 480 tokens in 120 steps. */
class VllmTest extends WithSdk {
    private static final String NAME = "Llama-3.1-8B";
    private static final String DECODE = "workload=" + NAME;
    private static final String PREFILL = DECODE + "-prefill";

    private Command worker(String variables) throws IOException {
        Command command = python(asInstalled(), PYTHON_SOURCES.resolve("run_vllm_api_server.py"));
        Arrays.stream(variables.split(" "))
                .filter(each -> each.contains("="))
                .forEach(each -> command.env(each.split("=")[0], each.split("=")[1]));
        return command;
    }

    private static void awaitLines(Command.Running worker, int count) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> worker.out().lines().count() >= count);
    }

    /** The workers' own tokens over the time in which any of them was decoding. */
    private static double stopwatch(Command.Running... workers) {
        List<JsonNode> periods = Arrays.stream(workers)
                .flatMap(worker ->
                        Cli.parse(worker.out().lines().toList().getLast()).valueStream())
                .sorted(Comparator.comparingDouble(period -> period.get(0).asDouble()))
                .toList();
        double seconds = 0;
        double until = 0;
        for (JsonNode period : periods) {
            seconds += Math.max(
                    0, period.get(1).asDouble() - Math.max(until, period.get(0).asDouble()));
            until = Math.max(until, period.get(1).asDouble());
        }
        return periods.stream().mapToDouble(period -> period.get(2).asDouble()).sum() / seconds;
    }

    @ParameterizedTest
    @CsvSource({
        "STAND_IN=batch, realtime_profiler",
        "STAND_IN=inactive TT_METAL_DEVICE_PROFILER=1 TT_METAL_PROFILER_MID_RUN_DUMP=1 TT_METAL_PROFILER_CPP_POST_PROCESS=1, device_profiler",
        "STAND_IN=inactive, none"
    })
    void twoRanksGiveExactTokensAndTheirThroughputWithEachSourceOfTimes(String variables, String source)
            throws IOException {
        double throughput;
        try (Command.Running first =
                        worker(variables).env("TT_VISIBLE_DEVICES", "0,1").start();
                Command.Running second =
                        worker(variables).env("TT_VISIBLE_DEVICES", "3,2").start()) {
            awaitLines(first, 1);
            awaitLines(second, 1);
            first.send("go\n");
            second.send("go\n");
            awaitLines(first, 2);
            awaitLines(second, 2);
            throughput = stopwatch(first, second);
            assertThat(first.finish().succeeded().err()).hasLineCount(source.equals("none") ? 1 : 0);
            second.finish().succeeded();
        }
        Scrape scrape = scrape();
        JsonNode report = report(NAME);

        assertThat(scrape.value("tokens_total", DECODE)).isEqualTo(960);
        assertThat(scrape.value("steps_total", DECODE)).isEqualTo(240);
        assertThat(scrape.value("throughput_tokens_per_second", DECODE, "window=all"))
                .isCloseTo(throughput, withinPercentage(5));
        assertThat(scrape.value("times_info", DECODE, "source=" + source)).isEqualTo(1);
        assertThat(scrape.sum("descriptors_total", DECODE) + scrape.sum("untimed_descriptors_total", DECODE))
                .isEqualTo(240 * 6);
        assertThat(scrape.value("tokens_total", PREFILL)).isEqualTo(2 * 560);
        assertThat(report(NAME + "-prefill").at("/stepLog/timings")).hasSize(4);
        assertThat(report.at("/stepLog/timings")).hasSize(StepLog.TIMINGS);
        assertThat(report.at("/stepLog/steps")
                        .valueStream()
                        .map(step -> step.path("ops").asInt()))
                .as("a step's record has all its ops, or none where they were not timed")
                .isSubsetOf(0, 6)
                .contains(source.equals("none") ? 0 : 6);
        assertThat(scrape.sum("dropped_samples_total") + scrape.sum("invalid_samples_total"))
                .isZero();
        assertThat(report.at("/chips/devices").findValuesAsString("device")).containsExactly("0", "1", "2", "3");
        assertThat(report.at("/pace/meanContext").asDouble()).isEqualTo(89.5);
        assertThat(report.at("/pace/waitStepSeconds").asDouble()).isPositive();
        assertThat(report.at("/pace/limitStepSeconds").asDouble())
                .as("one chip's weights")
                .isCloseTo(4096 * 14336 * 1.0625 / 288e9, withinPercentage(1e-6));
        assertThat(report.at("/families/0/rows/0/variants/0/description").asString())
                .isEqualTo("32×4096 BF16 × 4096×14336 BFP8, DRAM, HiFi2, 32 cores");
        assertThat(report.at("/levers").findValuesAsString("lever")).doesNotContain("balance");
        assertThat(report.at("/breakdown/clean/secondsPerToken").asDouble())
                .isCloseTo(source.equals("none") ? 0 : 2503e-6 / 4, within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(strings = {"READ=sync", "READ=split GENERATOR=old"})
    void everyWayOfReadingEndsEachStepOnceAndAnIdleServerHasNoneInFlight(String variables) throws IOException {
        try (Agent agent = Agents.start(segments);
                Command.Running worker = worker(variables).start()) {
            awaitLines(worker.send("go\n"), 2);
            Scrape scrape = Agents.scrapeUntil(
                    agent.url(),
                    seen -> seen.sum("steps_total", DECODE) >= 120 && seen.sum("step_inflight_seconds") == 0);

            assertThat(scrape.value("tokens_total", DECODE)).isEqualTo(480);
            assertThat(scrape.value("step_seconds_total", DECODE))
                    .isCloseTo(480 / stopwatch(worker), withinPercentage(5));
        }
    }

    @Test
    void aStepThatDoesNotEndShowsWhileTheInterpreterIsLocked() throws IOException {
        try (Agent agent = Agents.start(segments);
                Command.Running worker = worker("HANG=1").start()) {
            worker.send("go\n");

            assertThat(Agents.scrapeUntil(agent.url(), seen -> seen.sum("step_inflight_seconds", DECODE) > 0.5)
                            .value("steps_total", DECODE))
                    .isZero();
        }
    }

    @Test
    void untimedOpsCanBeLentAProfilesTimes() throws IOException {
        worker("STAND_IN=ancient").run().succeeded();
        Path profile =
                Profiles.write(work, Profiles.op("SdpaDecode", 128, 300_000) + Profiles.op("Sampling", 128, 100_000));
        try (Agent agent = Agents.start(segments)) {
            JsonNode modelled = Cli.report(agent.url(), "--times-from", profile).at("/workloads/0");

            assertThat(Cli.find(modelled.path("families"), "family", "SdpaDecode")
                            .path("seconds")
                            .asDouble())
                    .isCloseTo(240 * 300e-6, within(1e-12));
            assertThat(modelled.path("notices").toString())
                    .contains("modelled, not measured", "66.7% of the untimed ops", "240 descriptors ran untimed");
            assertThat(modelled.path("perToken").has("seconds")).isFalse();
            Cli.assertRefused(
                    Cli.run("report", agent.url(), "--times-from", Profiles.write(work, Profiles.op("Conv", 1, 1))),
                    "for none of the untimed ops");
        }
    }

    @Test
    void theEnvironmentNamesTheModelOrTurnsItOff() throws Exception {
        worker("TTCENSUS_DISABLE=1").run().succeeded();
        assertThat(segments).isEmptyDirectory();

        worker("HF_MODEL=/cache/models--Qwen--Qwen3-32B/snapshots/9216db5/")
                .run()
                .succeeded();
        assertThat(SegmentFolders.read(segments).workloads())
                .map(Workload::name)
                .containsExactlyInAnyOrder("Qwen3-32B", "Qwen3-32B-prefill", "Qwen3-32B-other");
    }

    @ParameterizedTest
    @CsvSource({"batch, real-time profiler where it is active", "ancient, has no real-time profiler"})
    void theDoctorSaysWhichSourceAPythonWouldHave(String variant, String words) {
        Command.Result result = Cli.runIn(
                Map.of("PYTHONPATH", PYTHON_SOURCES.toString(), "STAND_IN", variant, "PYTHONDONTWRITEBYTECODE", "1"),
                false,
                "doctor",
                "--python",
                PYTHON,
                "--dir",
                segments,
                "--root",
                work,
                "--format",
                "json");

        assertThat(Cli.find(Cli.parse(result.out()).path("findings"), "check", "times")
                        .path("detail")
                        .asString())
                .contains(words);
    }
}
