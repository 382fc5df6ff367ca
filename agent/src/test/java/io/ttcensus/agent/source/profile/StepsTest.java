package io.ttcensus.agent.source.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.agent.view.ReportFormat;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class StepsTest {
    @TempDir
    Path folder;

    private static JsonNode first(Object... arguments) {
        return Cli.report(arguments).at("/workloads/0");
    }

    private static double stepMicros(JsonNode workload) {
        return 1e6 / workload.at("/pace/stepsPerSecond").asDouble();
    }

    private Path altered(String name, UnaryOperator<String> change) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, name, ".csv"), change.apply(Files.readString(Profiles.ofCase(name))));
    }

    @ParameterizedTest
    @CsvSource({
        "base,344.4,4",
        "two_sub_devices,344.4,4",
        "blank_after_overflow,344.4,2",
        "late_chip,447,4",
        "cpp_device_perf_report,130.6,2"
    })
    void aStepLastsFromItsFirstStartToItsLastEndInReportAndPlay(String name, double micros, int steps)
            throws Exception {
        JsonNode workload = first(Profiles.ofCase(name));
        Workload played = Profiles.played(folder, Profiles.ofCase(name), "--tokens-per-step", 8)
                .workload(name)
                .orElseThrow();

        assertThat(stepMicros(workload)).isCloseTo(micros, within(1e-6));
        assertThat(workload.path("steps").asInt()).isEqualTo(steps);
        assertThat(played.steps().tokens()).isEqualTo(8L * steps);
        assertThat(played.steps().time().seconds())
                .isEqualTo(workload.at("/timedSteps/seconds").asDouble());
        assertThat(played.steps().outsideTime().seconds())
                .isEqualTo(workload.at("/timedSteps/outsideSeconds").asDouble());
        assertThat(played.total().time().seconds())
                .isEqualTo(workload.at("/totals/seconds").asDouble());
    }

    @Test
    void aLongOverlapOfSubDevicesIsNoStaleClock() throws IOException {
        JsonNode workload = first(altered(
                "two_sub_devices",
                text -> text.replace(",-344000,", ",-9000000,").replace(",,344000,", ",,9000000,")));

        assertThat(workload.at("/invalid/stale_clock").asInt()).isZero();
        assertThat(stepMicros(workload)).isCloseTo(9000, within(1e-6));
    }

    @Test
    void runsThatLostTimesOrLinesAreLeftOutEvenWhenTheyAreMost() throws IOException {
        Path dropped = altered("blank_after_overflow", text -> text.replaceAll("(?m)^.*,32,,,,,,,,,1.*\\n", ""));

        for (Path file : List.of(Profiles.ofCase("blank_after_overflow"), dropped)) {
            assertThat(first(file).at("/perToken/seconds").asDouble()).isEqualTo(342e-6);
            assertThat(Cli.run("report", file).err())
                    .contains("6 runs of trace 0 lost lines or times", "2 whole steps");
        }
        assertThat(first(dropped).at("/invalid/no_duration").asInt()).isZero();
    }

    @Test
    void withoutAWholeRunThereIsNoFigurePerTokenOrAPartialOne() {
        Path file = Profiles.ofCase("lost_matmuls");

        assertThat(first(file).has("perToken")).isFalse();
        assertThat(Cli.run("report", file).err()).contains("no figure per token");
        assertThat(first(file, "--steps", 4).at("/perToken/partial").asBoolean())
                .isTrue();
        assertThat(Cli.run("report", file, "--steps", 4).out()).contains("partial");
        assertThat(first(Profiles.ofCase("base"), "--steps", 4).path("perToken").has("partial"))
                .isFalse();
    }

    @Test
    void aPrefillTraceIsNotTakenForDecode() {
        Path file = Profiles.ofCase("prefill_only");

        assertThat(Cli.run("report", file).err()).contains("trace 0 ran", "trace 1 was only captured");
        assertThat(first(file).path("tokens").asInt()).isZero();
        assertThat(first(file).at("/invalid/no_duration").asInt()).isZero();
        assertThat(first(file, "--trace", 0).path("tokens").asInt()).isEqualTo(2);
    }

    @Test
    void severalTracesMakeOneStepEvenIfOneRanOnceMore() throws Exception {
        Path extra = altered(
                "two_traces",
                text -> text.replaceFirst(
                        "\n",
                        "\n"
                                + text.lines()
                                        .filter(line -> line.endsWith(",1,1"))
                                        .map(line -> line.replaceFirst("1$", "0") + "\n")
                                        .collect(Collectors.joining())));

        for (Path file : List.of(Profiles.ofCase("two_traces"), extra)) {
            JsonNode workload = first(file, "--trace", "0,1");
            assertThat(stepMicros(workload)).isCloseTo(425, within(1e-6));
            assertThat(workload.at("/perToken/ops").asDouble()).isEqualTo(7);
        }
        assertThat(Profiles.played(folder.resolve("segments"), extra, "--trace", "0,1", "--workload", "w")
                        .workload("w")
                        .orElseThrow()
                        .steps()
                        .time())
                .isEqualTo(Elapsed.ofNanos(4 * 425_000));
    }

    @Test
    void aFileThatListsOneChipAfterTheOtherPlaysTheSameSteps() throws Exception {
        Path file = altered(
                "late_chip",
                text -> text.lines()
                        .sorted(Comparator.comparing(line -> line.split(",")[3].equals("1")))
                        .collect(Collectors.joining("\n", "", "\n")));

        Steps steps = Profiles.played(folder.resolve("segments"), file, "--workload", "w")
                .workload("w")
                .orElseThrow()
                .steps();

        assertThat(steps.time()).isEqualTo(Elapsed.ofNanos(4 * 447_000));
        assertThat(steps.outsideTime()).isEqualTo(Elapsed.ofNanos(4 * 3000));
    }

    @Test
    void theChipThatOthersWaitForIsPriced() {
        JsonNode lever = first(Profiles.ofCase("late_chip")).at("/levers/0");

        assertThat(lever.path("target").asString()).isEqualTo("chip 1");
        assertThat(lever.path("savingSecondsPerToken").asDouble()).isCloseTo(90e-6, within(1e-12));
        assertThat(lever.path("advice").asString()).contains("90.00 µs late", "chip 0 waits for it in AllGather");
    }

    @Test
    void theDevicesOwnReportHasRowsWithoutTilesThatSurviveSaving() throws IOException {
        Path saved = folder.resolve("saved.json");
        Cli.run("report", Profiles.ofCase("cpp_device_perf_report"), "--output", saved)
                .succeeded();
        JsonNode matmul = first(saved).at("/families/0");

        assertThat(matmul.path("seconds").asDouble()).isEqualTo(200e-6);
        assertThat(matmul.at("/fit/verdict").asString()).isEqualTo("no_width");
        assertThat(matmul.at("/rows/0").has("tiles")).isFalse();
        for (ReportFormat format : ReportFormat.values()) {
            assertThat(Cli.run("report", saved, "--format", format).succeeded().out())
                    .doesNotContain(Long.toString(Key.UNKNOWN_TILES));
        }
    }

    @Test
    void itsCyclesPlaceOpsWhoseLatencyIsEmpty() throws IOException {
        Path file = Files.writeString(folder.resolve("device.csv"), """
        GLOBAL CALL COUNT,METAL TRACE ID,METAL TRACE REPLAY SESSION ID,DEVICE ID,OP NAME,DEVICE KERNEL DURATION [ns],DEVICE KERNEL START CYCLE,DEVICE KERNEL END CYCLE,OP TO OP LATENCY [ns]
        1024,0,1,0,DramPrefetcher,4000,1350,6750,
        2048,0,1,0,Matmul,4000,2700,8100,
        """);

        assertThat(stepMicros(first(file))).isCloseTo(5, within(1e-6));
    }

    @Test
    void aDeviceOnlyReportWithoutNamesIsRefusedAlsoInAFolder() throws IOException {
        Path nameless = altered("cpp_device_perf_report", text -> text.replaceAll("\\w+DeviceOperation", ""));
        Cli.assertRefused(Cli.run("report", nameless), "every OP NAME is empty", "ops_perf_results");
        Cli.assertRefused(Cli.run("report", folder), "every OP NAME is empty");
        Cli.assertRefused(
                Cli.run("report", altered("base", text -> text.replaceAll("(?m)^[^,]*,[^,]*,", ""))),
                "device-only report without op names");
        Cli.assertRefused(
                Cli.run(
                        "report",
                        altered(
                                "base",
                                text -> text.replaceAll("\\w+,tt_dnn_device", ",")
                                        .replace("{}", ""))),
                "every OP CODE is empty");
        Cli.assertRefused(
                Cli.run(
                        "report",
                        Files.writeString(
                                folder.resolve("old.csv"), "%,OP Code Joined,Device_Time_Sum_us,Ops_Count\n")),
                "tt-perf-report");
    }

    @Test
    void aMatmulsActivationCountsOnceThoughItIsListedTwice() {
        String matmul = Profiles.op("Matmul", 1, 5)
                .replace("{}", "fused_activation=UnaryOpType::SILU; 'user_fused_activation': UnaryOpType::SILU");
        String chain = Profiles.op("Unary", 1, 5).replace("{}", "UnaryOpType::EXP; UnaryOpType::EXP");

        assertThat(Profiles.rows(Cli.report(Profiles.write(folder, matmul + chain))))
                .containsExactly("Matmul/silu/1 1 5", "Unary/exp+exp/1 1 5");
    }

    @Test
    void theLinesOfARealCaptureAreNoSamples() {
        JsonNode workloads =
                Cli.report(TestData.realProfile("decode/llama8b_2chips.csv")).path("workloads");

        assertThat(workloads.size()).isEqualTo(1);
        assertThat(workloads
                        .at("/0/invalid")
                        .valueStream()
                        .mapToInt(JsonNode::asInt)
                        .sum())
                .isZero();
    }

    @Test
    void aRealBatchHasItsStepsAndTokens() {
        JsonNode pace = first(TestData.realProfile("decode/llama8b_1chip.csv"), "--tokens-per-step", 32)
                .path("pace");

        assertThat(pace.path("stepsPerSecond").asDouble()).isCloseTo(873.1, within(0.05));
        assertThat(pace.path("throughputTokensPerSecond").asDouble()).isCloseTo(27_940, within(0.5));
    }

    @Test
    void aRealStaleClockLeavesNoFigurePerToken() {
        assertThat(first(TestData.realProfile("decode/stale_clock.csv")).has("perToken"))
                .isFalse();
    }

    @Test
    void aRealProfilesHostOpsAreShownWithTheirTime() {
        assertThat(Cli.run("report", TestData.realProfile("segformer_2024_10_04.csv"))
                        .out())
                .contains("took 199.4 ms, against 127.6 ms on the card");
    }
}
