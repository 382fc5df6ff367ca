package io.ttcensus.agent.source.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PerfReportTest {
    private static final String HEADER =
            "ID,Total %,Bound,OP Code,Device,Device Time,Op-to-Op Gap,Cores,Math Fidelity,Output Datatype,Input 0 Datatype,"
                    + "Input 1 Datatype,DRAM Sharded,Input 0 Memory,Inner Dim Block Size,Global Call Count\n";
    private static final String NORM =
            "3,10.7761,,LayerNormDeviceOperation,1,14.776,0.5,1,BF16 => BF16,BFLOAT16,BFLOAT16,nan,False,DEV_0_DRAM_INTERLEAVED,,1025.0\n";
    private static final String MATMUL =
            "2,89.2239,SLOW,MatmulDeviceOperation b={2} x 32 x 4096 x 1024,0,125.982,0.5,12.0,LoFi BF16 x BFP4 => BF16,BFLOAT16,"
                    + "BFLOAT16,BFLOAT4_B,True,DEV_0_L1_WIDTH_SHARDED,4,2048.0\n";
    private static final String OTHERS =
            "4,,,end (signpost),,,,,,nan,nan,nan,False,,,nan\n5,,HOST,(torch) numel,,,,,,nan,nan,nan,False,,,0\n";
    private static final String SAMPLE = HEADER + MATMUL + NORM + OTHERS;

    @TempDir
    Path folder;

    private Path save(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "ops", ".csv"), text);
    }

    @Test
    void itsOpsAreInRunningOrderOnOneChipWithoutFiguresThatItCannotGive() throws Exception {
        Path file = save(SAMPLE);
        JsonNode report = Cli.report(file);

        assertThat(Profiles.rows(report)).containsExactly("LayerNorm/-/ 1 14776", "Matmul/-/8192 1 125982");
        assertThat(report.at("/source/skippedHostOps").asInt()).isEqualTo(1);
        assertThat(report.at("/source/warnings").toString()).contains("has no traces", "chips were merged");
        assertThat(report.toString()).doesNotContain("LimitSeconds", "tokensPerSecond", "slowestDevice", "12 cores");
        assertThat(Profiles.played(folder.resolve("segments"), file)
                        .workloads()
                        .getFirst()
                        .total()
                        .time()
                        .seconds())
                .isCloseTo(140.758e-6, within(1e-12));
    }

    @Test
    void chipsThatWereNotMergedStayApartAndRepeatedRunsAreNamed() throws IOException {
        String otherChip = NORM.replace(",1,14", ",0,14").replace("1025", "1024");

        assertThat(Cli.report(save(HEADER + NORM + otherChip)).at("/workloads/0/chips/devices"))
                .hasSize(2);
        assertThat(Cli.run("report", save(SAMPLE + MATMUL + NORM)).err()).contains("--steps 2");
    }

    @Test
    void diffNamesAChangedBlockAndPairsAMatmulAcrossAReshape() throws IOException {
        Path batched = save(SAMPLE.replace("b={2}", "b={32}"));
        Path flat = save(SAMPLE.replace("b={2} x ", "")
                .replace("SHARDED,4,", "SHARDED,8,")
                .replace("125.982", "25.982"));

        assertThat(Cli.run("diff", batched, flat).succeeded().out())
                .containsIgnoringWhitespaces("input 32×32×4096 → 32×4096, in0_block_w 4 → 8")
                .doesNotContain("missing");
    }

    @Test
    void aCopyFromASpreadsheetGivesTheSameRowsOrIsRefused() throws IOException {
        List<String> rows = Profiles.rows(Cli.report(save(SAMPLE)));

        assertThat(List.of(
                        SAMPLE.replace(',', ';').replace('.', ',').replace("\n", "\r\n"),
                        "My model\n" + SAMPLE.replace("False", "FALSE") + ",,,Total,,140.758,,,,,,,,,,\n"))
                .allSatisfy(text ->
                        assertThat(Profiles.rows(Cli.report(save(text)))).isEqualTo(rows));
        Cli.assertRefused(Cli.run("report", save(SAMPLE.replace("125.982", "125982"))), "do not agree");
        Cli.assertRefused(Cli.run("report", save(SAMPLE.replace("True", "WAHR"))), "line 2", "neither True nor False");
    }

    @ParameterizedTest
    @CsvSource({
        "phi35_incumbent.csv, tuning/phi35_incumbent.csv",
        "llama8b_4chips_one_layer.csv, tuning/llama8b_4chips_one_layer.csv",
        "qwen32b_fused_decode.csv, tuning/qwen32b_fused.csv",
        "v1.0.7_segformer.csv.gz, segformer_2024_10_04.csv"
    })
    void aRealFileHasItsProfilesTimesAndPassesAgainstIt(String name, String profile) {
        Path file = TestData.realProfile("perf-report/" + name);
        JsonNode totals = Cli.report(file).at("/workloads/0/totals");
        JsonNode expected =
                Cli.report(TestData.realProfile(profile), "--steps=1").at("/workloads/0/totals");

        assertThat(totals.path("ops")).isEqualTo(expected.path("ops"));
        // A collective's mean has a fraction of a nanosecond.
        assertThat(totals.path("seconds").asDouble())
                .isCloseTo(expected.path("seconds").asDouble(), within(1e-9));
        Cli.run("diff", TestData.realProfile(profile), file, "--steps=1").succeeded();
    }

    @Test
    void itsOtherOutputsAndAComparisonOfMergedChipsWithSeparateOnesAreRefused() {
        Cli.assertRefused(
                Cli.run("report", TestData.realProfile("perf-report/stacked_E47warm_full_summary.csv")),
                "tt-perf-report's summary");
        Cli.assertRefused(
                Cli.run("report", TestData.realProfile("perf-report/deepseek_E30.txt.gz")), "tt-perf-report's text");
        Command.Result mixed = Cli.run(
                "diff",
                TestData.realProfile("bh_8xp150_deepseek_v3_d_p.csv"),
                TestData.realProfile("perf-report/v1.2.4_deepseek_8chips.csv"));
        assertThat(mixed.status()).isEqualTo(2);
        assertThat(mixed.err()).contains("merged over the chips");
    }
}
