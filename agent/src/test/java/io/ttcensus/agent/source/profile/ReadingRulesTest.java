package io.ttcensus.agent.source.profile;

import static io.ttcensus.agent.rig.Profiles.op;
import static io.ttcensus.agent.rig.Profiles.signpost;
import static io.ttcensus.agent.rig.Profiles.traced;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.agent.source.Sources;
import io.ttcensus.agent.source.remote.AgentClient;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ReadingRulesTest {
    private static final String WITH_TRACES = op("Prefill", 1, 900_000)
            + traced("Prefill", 0, 1, 700_000, 0, "0,1")
            + IntStream.rangeClosed(1, 3)
                    .mapToObj(run -> traced("Matmul", 0, 1, 4000, 99_000_000, "7," + run)
                            + traced("Matmul", 1, 1, 5000, 99_000_000, "7," + run)
                            + traced("Add", 0, 1, 1000, 500, "7," + run)
                            + traced("Add", 1, 1, 1000, 2000, "7," + run))
                    .collect(Collectors.joining());

    @TempDir
    Path folder;

    @Test
    void familiesFunctionsAndTilesFollowTheRules() {
        JsonNode report = report("""
                BinaryNgDeviceOperation,tt_dnn_device,0,UnaryOpType::RELU; BinaryOpType::ADD,0,10,1,1,32,32,2,1,33,32,,,
                MinimalMatmulOp,tt_dnn_device,0,{'transpose_a': 'false'},0,10.0,1,1,64,96,1,1,64,160,,,
                Matmul,tt_dnn_device,0,{'transpose_a': 'true'},0,10,1,1,64,96,1,1,96,160,,,
                SliceOperation,tt_dnn_device,0,{},0,10,1,1,64,64,,,,,,,
                Full,tt_dnn_device,0,{},0,10,,,,,1,1,32[19],96[70],,,
                Op,tt_dnn_device,0,{},0,10,1,1,32,32,9,9,32,32,,,
                """);

        assertThat(Profiles.rows(report))
                .containsExactly(
                        "BinaryNg/add+relu/4 1 10",
                        "MinimalMatmul/-/30 1 10",
                        "Matmul/-/30 1 10",
                        "Slice/-/4 1 10",
                        "Full/-/3 1 10",
                        "Op/-/1 1 10");
    }

    @Test
    void invalidOpsAreCountedByReasonAndHostOpsAreSkippedInReportAndPlayAlike() throws Exception {
        Path file = Profiles.write(
                folder,
                op("A", 1, "")
                        + op("A", 0, 5)
                        + op("A", 1, -5)
                        + traced("A", 0, 1, 6_900_000_000L, -6_899_000_000L, ",")
                        + traced("A", 0, 1, 147_000_000, -2_000_000, ",")
                        + "A,tt_dnn_device,0,{},0,5,65536,65536,32,32,,,,,,,\n"
                        + "torch.add,python_fallback" + ",".repeat(15) + "\n");
        JsonNode report = Cli.report(file);

        assertThat(Profiles.rows(report)).containsExactly("A/-/1 1 147000000");
        assertThat(report.at("/source/skippedHostOps").asInt()).isEqualTo(1);
        assertThat(report.at("/workloads/0/invalid")
                        .propertyStream()
                        .filter(reason -> reason.getValue().asInt() == 1)
                        .map(Map.Entry::getKey))
                .containsExactlyInAnyOrder("no_duration", "zero_tiles", "negative", "stale_clock", "too_wide");
        assertThat(play(file).workloads().getFirst().losses())
                .isEqualTo(load(file).workloads().getFirst().losses());
    }

    @Test
    void eachRunOfTheDecodeTraceIsAStepAndOtherOpsAreKeptApart() {
        JsonNode report = report(WITH_TRACES, "--workload", "llama");

        assertThat(Profiles.rows(report)).containsExactly("Matmul/-/1 6 27000", "Add/-/1 6 6000");
        assertThat(report.at("/workloads/0/steps").asInt()).isEqualTo(3);
        assertThat(report.at("/workloads/0/timedSteps/seconds").asDouble()).isEqualTo(3 * 8000e-9);
        assertThat(report.at("/workloads/0/timedSteps/outsideSeconds").asDouble())
                .isEqualTo(3 * 2000e-9);
        assertThat(report.at("/workloads/1/name").asString()).isEqualTo("llama-other");
        assertThat(report.at("/workloads/1/families/0/ops").asInt()).isEqualTo(2);
    }

    @Test
    void playingGivesTheSameStepsAndLoopsAddUp() throws Exception {
        Path file = Profiles.write(folder, WITH_TRACES);
        Census twice = load(file).plus(load(file));
        Census played = play(file, "--loop", 2, "--speed", 2);

        assertThat(played.covers(twice) && twice.covers(played)).isTrue();
    }

    @Test
    void aRunThatIsCutIsNoStepAndItsOpsStayOutOfTheFiguresPerToken() throws Exception {
        Path file = Profiles.write(
                folder, traced("Add", 1, 1, 1000, 2000, "7,0") + WITH_TRACES + traced("Matmul", 0, 1, 4000, 0, "7,4"));
        Workload whole = load(Profiles.write(folder, WITH_TRACES)).workloads().getFirst();
        Workload cut = load(file).workloads().getFirst();

        assertThat(cut.with(whole.id()).covers(whole) && whole.covers(cut)).isTrue();
        assertThat(Cli.run("report", file).err()).contains("2 runs of trace 7");
        assertThat(play(file).covers(load(file))).isTrue();
    }

    @Test
    void whereTwoTracesRepeatTheLargerIsNamedAndNotTimedUntilItIsChosen() {
        Path file = Profiles.write(
                folder,
                WITH_TRACES
                        + IntStream.range(0, 4)
                                .mapToObj(run -> traced("Sample", 0, 1, 10, 0, "8," + run))
                                .collect(Collectors.joining()));

        assertThat(Cli.run("report", file).err()).contains("trace 7 was taken for decode", "[8]", "--trace");
        assertThat(Cli.report(file).at("/workloads/0/steps").asInt()).isEqualTo(3);
        assertThat(Cli.report(file).at("/workloads/0/pace").has("tokensPerSecond"))
                .isFalse();
        assertThat(Cli.report(file, "--trace", 7)
                        .at("/workloads/0/pace/tokensPerSecond")
                        .asDouble())
                .isCloseTo(125_000, within(1e-6));
        Cli.assertRefused(Cli.run("report", file, "--trace", 9), "[0, 7, 8]");
    }

    @Test
    void statedStepsTakeEveryOpAndAreNotTimed() {
        JsonNode workloads = report(WITH_TRACES, "--steps", 4).path("workloads");

        assertThat(workloads.size()).isEqualTo(1);
        assertThat(workloads.at("/0/tokens").asInt()).isEqualTo(4);
        assertThat(workloads.at("/0/timedSteps/tokens").asInt()).isZero();
    }

    @Test
    void signpostsSelectARange() {
        Path file = Profiles.write(
                folder,
                op("A", 1, 1)
                        + signpost("stop")
                        + signpost("start")
                        + op("B", 1, 1)
                        + signpost("stop")
                        + op("C", 1, 1));

        assertThat(Profiles.rows(Cli.report(file, "--from", "start", "--to", "stop")))
                .containsExactly("B/-/1 1 1");
        assertThat(Profiles.rows(Cli.report(file, "--from", "start"))).containsExactly("B/-/1 1 1", "C/-/1 1 1");
        assertThat(Profiles.rows(Cli.report(file, "--to", "stop"))).containsExactly("A/-/1 1 1");
        Cli.assertRefused(Cli.run("report", file, "--from", "Start"), "no signpost \"Start\"", "\"start\"");
        Cli.assertRefused(Cli.run("report", file, "--from", "start", "--to", "start"), "after that of --from");
    }

    @Test
    void theLimitsAreOptions() {
        JsonNode report = report(
                op("Transpose", 1, 1) + op("Transform", 1, 2) + op("Tilize", 1, 700),
                "--max-keys",
                1,
                "--name-bytes",
                5);

        assertThat(Profiles.rows(report)).containsExactly("Trans/-/1 2 3");
        assertThat(report.at("/workloads/0/droppedSeconds").asDouble()).isEqualTo(700e-9);
        assertThat(report.at("/workloads/0/notices").toString()).contains("cut to 5 bytes", "--name-bytes");
    }

    @Test
    void namesHave255BytesAndTheReportSaysWhenOneWasLonger() {
        String stem = "K".repeat(254);
        JsonNode whole = report(op(stem + "a", 1, 1) + op(stem + "b", 1, 2));
        JsonNode cut = report(op(stem + "a", 1, 1) + op(stem + "aa", 1, 2));

        assertThat(Profiles.rows(whole)).hasSize(2);
        assertThat(whole.at("/workloads/0/notices").toString()).doesNotContain("were cut");
        assertThat(Profiles.rows(cut)).containsExactly(stem + "a/-/1 2 3");
        assertThat(cut.at("/workloads/0/notices").toString()).contains("were cut to 255 bytes");
    }

    private JsonNode report(String lines, Object... options) {
        return Cli.report(Stream.concat(Stream.of(Profiles.write(folder, lines)), Stream.of(options))
                .toArray());
    }

    private static Census load(Path file) {
        return new Sources(ProfileOptions.DEFAULT, Optional.empty(), _ -> _ -> {})
                .load(file.toString(), AgentClient.Query.TOTALS)
                .report()
                .census();
    }

    private Census play(Path file, Object... options) throws Exception {
        Path segments = folder.resolve("segments");
        Command.java(Main.class, "play", file, List.of(options))
                .env("TTCENSUS_DIR", segments)
                .run()
                .succeeded();
        return SegmentFolders.read(segments);
    }
}
