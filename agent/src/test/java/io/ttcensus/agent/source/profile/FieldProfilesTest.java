package io.ttcensus.agent.source.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Profiles of long runs, of several hosts, of custom kernels and of training. */
class FieldProfilesTest {
    @TempDir
    Path folder;

    private static Path folderOfCase(String name) {
        return TestData.project("agent/src/test/resources/cases/" + name);
    }

    @Test
    void aWrappedCycleCounterLosesNeitherTheOpNorItsGap() {
        JsonNode report = Cli.report(Profiles.ofCase("clock_wrap"));

        assertThat(Profiles.rows(report)).containsExactly("BinaryNg/add/4096 2 240000", "Matmul/-/131072 1 300000");
        assertThat(report.at("/source/untracedGapSeconds").asDouble()).isCloseTo(4e-3, within(1e-12));
    }

    @Test
    void aStepInWhichTheCounterWrapsIsTimed() {
        Path file = Profiles.write(
                folder,
                Profiles.traced("A", 0, 1, 5000, 0, "1,1") + Profiles.traced("B", 0, 1, 5000, 700 - (1L << 44), "1,1"));

        assertThat(Cli.report(file).at("/workloads/0/pace/tokenSeconds").asDouble())
                .isCloseTo(10.7e-6, within(1e-12));
    }

    @Test
    void customKernelsAreNamedByTheirSource() {
        assertThat(Profiles.rows(Cli.report(Profiles.ofCase("custom_kernels_base"))))
                .containsExactly("GenericOp/scale/2048 2 120000", "GenericOp/rank_sort/2048 2 800000");
        assertThat(OpNames.kernels("['/a/writer.cpp'; '/b/reader.cpp']")).hasValue("reader+writer");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MeshDeviceOperationAdapter<ttnn::prim::MatmulDeviceOperation>",
                "ttnn::device_operation::MeshDeviceOperationAdapter<ttnn::operations::matmul::Matmul >",
                "OldInfraDeviceOperation<(anonymous namespace)::Matmul>",
                "ttnn::prim::MatmulDeviceOperation"
            })
    void namesLoseTheirWrappers(String opCode) {
        assertThat(Profiles.rows(Cli.report(Profiles.write(folder, Profiles.op(opCode, 2, 1000)))))
                .containsExactly("Matmul/-/4 1 1000");
    }

    @Test
    void markerOpsAreSignposts() {
        Path file = Profiles.ofCase("training_markers");

        assertThat(Profiles.rows(Cli.report(file)))
                .containsExactly("Matmul/-/1152 6 120000", "BinaryNg/add/96 6 30000");
        JsonNode part = Cli.report(file, "--from", "step_1", "--to", "step_2");
        assertThat(Profiles.rows(part)).containsExactly("Matmul/-/1152 2 40000", "BinaryNg/add/96 2 10000");
        assertThat(part.at("/source/warnings")).isEmpty();
    }

    @Test
    void aChipThatRanOnlySetUpKernelsIsLeftOutAndNamed() {
        JsonNode report = Cli.report(folderOfCase("idle_chip"));

        assertThat(report.at("/workloads/0/totals/seconds").asDouble()).isEqualTo(1e-3);
        assertThat(report.at("/workloads/0/levers")).isEmpty();
        assertThat(report.at("/source/warnings/0").asString()).contains("chip 1 ran only 2 set-up kernels");
    }

    @Test
    void hostsAreOneRunWhoseStepIsTheSlowestsAlsoWhenPlayed() throws Exception {
        JsonNode workload = Cli.report(folderOfCase("two_hosts")).at("/workloads/0");

        assertThat(workload.at("/chips/devices")).hasSize(4);
        assertThat(workload.at("/chips/slowestDevice").asInt()).isEqualTo(2);
        assertThat(workload.at("/pace/tokenSeconds").asDouble()).isCloseTo(191e-6, within(1e-12));
        Workload played =
                Profiles.played(folder, folderOfCase("two_hosts")).workloads().getFirst();
        assertThat(played.chipCount()).isEqualTo(4);
        assertThat(played.steps().time().seconds()).isCloseTo(2 * 191e-6, within(1e-12));
    }

    @Test
    void aMissingHostIsNamed() throws IOException {
        Files.copy(
                Profiles.ofCase("base"),
                Files.createDirectory(folder.resolve("rank0")).resolve("ops.csv"));
        Path third = Files.createDirectory(folder.resolve("rank2"));

        Cli.assertRefused(Cli.run("report", folder), "rank2 holds no profile");
        Files.copy(Profiles.ofCase("base"), third.resolve("ops.csv"));
        assertThat(Cli.run("report", folder).succeeded().err()).contains("only 2 of the ranks from 0 to 2");
    }

    @Test
    void theHintNamesEveryTraceThatMayBePartOfAStep() {
        String lines = IntStream.range(0, 6)
                .mapToObj(i -> Profiles.traced("A", 0, 1, 1000, 0, i % 3 + "," + i / 3))
                .collect(Collectors.joining());

        assertThat(Cli.run("report", Profiles.write(folder, lines)).err()).contains("--trace 0,1,2 ");
    }
}
