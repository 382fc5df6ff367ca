package io.ttcensus.agent.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import io.ttcensus.testing.StepLines;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One table of cases for the rule and the culprit, through the probe and through a profile. */
class SlowStepCasesTest {
    private static final List<String> MESH = IntStream.range(0, 4)
            .boxed()
            .flatMap(chip -> Stream.of(chip + " Matmul 20", chip + " Add 6", chip + " AllGather 4"))
            .toList();

    @TempDir
    static Path folder;

    private static Census live;

    /**
     * Steps of 30 ms on four chips, of which one differs.
     *
     * @param extras milliseconds that are added to some ops, such as "2 Add 50", or with the chip "*" on all
     * @param gapMillis that every chip spends between two ops
     * @param expected the culprit, or nothing where the step is not slow
     */
    record Case(String name, String extras, int gapMillis, String expected) {
        List<String> ops() {
            return MESH.stream()
                    .map(op -> op.split(" "))
                    .map(op -> op[0] + " " + op[1] + " "
                            + Arrays.stream(extras.split(", "))
                                    .map(extra -> extra.split(" "))
                                    .filter(extra ->
                                            (extra[0].equals("*") || extra[0].equals(op[0])) && extra[1].equals(op[1]))
                                    .mapToInt(extra -> Integer.parseInt(extra[2]))
                                    .reduce(Integer.parseInt(op[2]), Integer::sum))
                    .toList();
        }

        int millis() {
            return gapMillis
                    + Collections.max(ops().stream()
                            .map(op -> op.split(" "))
                            .collect(Collectors.toMap(op -> op[0], op -> Integer.parseInt(op[2]), Integer::sum))
                            .values());
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private static final Case USUAL = new Case("usual", "", 0, "");

    static List<Case> cases() {
        return List.of(
                USUAL,
                new Case("halfAsLongAgain", "2 Add 15", 0, ""),
                new Case("justOverThat", "2 Add 16", 0, "OP Add 2 16"),
                new Case("theMostAboveItsUsualAndNotTheLongest", "1 Matmul 10, 1 Add 20", 0, "OP Add 1 20"),
                new Case(
                        "theOthersWaitForAStalledOp",
                        "3 Add 100, * AllGather 100, 3 AllGather -100",
                        0,
                        "OP Add 3 100"),
                new Case(
                        "theOthersWaitLongerThanAnyOpOfTheLateChipTook",
                        "1 Add 40, 1 Matmul 30, * AllGather 100, 1 AllGather -100",
                        0,
                        "OP Add 1 40"),
                new Case("aChipIsLateInNoOp", "* AllGather 100, 2 AllGather -100", 0, "LATE_CHIP - 2 100"),
                new Case("theCollectiveItselfIsSlow", "* AllGather 100, 1 AllGather 5", 0, "OP AllGather 1 105"),
                new Case("oneChipsCollectiveIsSlow", "3 AllGather 100", 0, "OP AllGather 3 100"),
                new Case("aGap", "", 100, "OUTSIDE - - 100"),
                new Case("aGapBesideASmallerStall", "0 Add 20", 100, "OUTSIDE - - 100"),
                new Case("aStallBesideASmallerGap", "0 Add 100", 20, "OP Add 0 100"));
    }

    @BeforeAll
    static void record() throws Exception {
        String usual = StepLines.step(USUAL.millis(), MESH.toArray(String[]::new));
        Script.PLAIN.run(
                folder.resolve("segments"),
                cases().stream()
                        .map(each -> "workload " + each.name + " kernel\n" + StepLines.repeat(20, usual)
                                + StepLines.step(each.millis(), each.ops().toArray(String[]::new)) + usual)
                        .collect(Collectors.joining()));
        live = SegmentFolders.read(folder.resolve("segments"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void inTheProbe(Case each) {
        assertThat(culprits(live.workload(each.name).orElseThrow())).isEqualTo(each.expected);
    }

    @ParameterizedTest
    @MethodSource("cases")
    void inAProfile(Case each) throws Exception {
        StringBuilder lines = new StringBuilder();
        for (int run = 1; run <= 22; run++) {
            Case step = run == 21 ? each : USUAL;
            for (String op : step.ops()) {
                String[] words = op.split(" ");
                long gapNanos = words[1].equals("Add") ? step.gapMillis * 1_000_000L : 0;
                lines.append(Profiles.traced(
                        words[1], Integer.parseInt(words[0]), 8, words[2] + "000000", gapNanos, "0," + run));
            }
        }
        String json = Cli.run("report", Profiles.write(folder, lines.toString()), "--format", "json")
                .succeeded()
                .out();

        assertThat(culprits(ReportJson.read(new StringReader(json), "report")
                        .census()
                        .workloads()
                        .getFirst()))
                .isEqualTo(each.expected);
    }

    private static String culprits(Workload workload) {
        return workload.log().slowestFirst().stream()
                .map(step -> step.slow().orElseThrow().culprit())
                .map(culprit -> "%s %s %s %d"
                        .formatted(
                                culprit.kind(),
                                culprit.key().map(Key::family).orElse("-"),
                                culprit.device().map(String::valueOf).orElse("-"),
                                Math.round(culprit.extra().seconds() * 1e3)))
                .collect(Collectors.joining(", "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"all_reduce", "ReduceScatterAsync", "RingJointSDPA", "SendAsync", "StringOp", "Reduce"})
    void bothTakeTheSameFamiliesForCollectives(String family) throws Exception {
        Path segments = folder.resolve(family);
        Script.PLAIN.run(
                segments,
                StepLines.repeat(10, StepLines.step(30, "0 " + family + " 30", "1 " + family + " 30"))
                        + StepLines.step(130, "0 " + family + " 130", "1 " + family + " 30"));

        assertThat(culprits(SegmentFolders.read(segments).workloads().getFirst()))
                .isEqualTo(OpKind.of(family) == OpKind.COLLECTIVE ? "LATE_CHIP - 1 100" : "OP " + family + " 0 100");
    }
}
