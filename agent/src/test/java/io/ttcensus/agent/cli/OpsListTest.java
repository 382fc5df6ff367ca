package io.ttcensus.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Frozen;
import io.ttcensus.agent.rig.Profiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class OpsListTest {
    @TempDir
    Path folder;

    @Test
    void theTableHasEveryLineInOrderWithItsOwnUseOfTheLimits() {
        assertThat(Cli.run("report", "--ops", Profiles.described())
                        .succeeded()
                        .out()
                        .lines()
                        .limit(12)
                        .map(line -> line.strip().replaceAll(" {2,}", "|")))
                .containsExactly(
                        "#|chip|op|time|gap|DRAM|math|cores|fidelity|cause|tensors",
                        "1|signpost: embed",
                        "2|host: (torch) __getitem__|2.500 ms",
                        "3|0|Tilize|640.0 µs|0|2.3%|1|few_cores|1024×1024 BF16 row-major DRAM → 1024×1024 BF16 DRAM",
                        "4|signpost: layer",
                        "5|0|Matmul|250.0 µs|1.700 µs|86.7%|61.2%|12|HiFi2|at_limit|" + mlp("BFP8"),
                        "6|0|Matmul|257.6 µs|1.700 µs|84.1%|59.4%|12|HiFi2|at_limit|" + mlp("BFP8"),
                        "7|0|Matmul|140.0 µs|1.700 µs|81.9%|54.6%|12|LoFi|at_limit|" + mlp("BFP4"),
                        "8|0|Softmax|20.00 µs|650.0 ns|72.8%|64|HiFi4|dram_bound|1024×1024 BF16 DRAM → 1024×1024 BF16 DRAM",
                        "9|signpost: head",
                        "10|0|Permute|30.00 µs|90.00 µs|48.5%|64|movement|1024×1024 BF16 DRAM → 1024×1024 BF16 DRAM",
                        "11|Permute|64|invalid: no_duration|1024×1024 BF16 DRAM → 1024×1024 BF16 DRAM");
    }

    @Test
    void theJsonIsTheReportOfTheChosenRangeWithItsOps() throws IOException {
        Path saved = folder.resolve("ops.json");
        Cli.run("report", "--ops", Profiles.described(), "--from", "layer", "--to", "head", "--output", saved)
                .succeeded();
        JsonNode json = Cli.parse(Files.readString(saved));

        assertThat(json.path("ops")
                        .valueStream()
                        .map(op -> op.path("kind").asString() + " "
                                + op.path("name").asString()))
                .containsExactly(
                        "signpost layer", "op Matmul", "op Matmul", "op Matmul", "op Softmax", "signpost head");
        assertThat(json.at("/ops/1/inputs/1")).isEqualTo(Cli.parse("""
      {"w": 1, "z": 1, "y": 4096, "x": 14336, "type": "BFLOAT8_B", "layout": "TILE", "memory": "DRAM_WIDTH_SHARDED",
       "logicalY": 4096, "logicalX": 14336}"""));
        assertThat(json.at("/ops/1/dramUse").asDouble()).isCloseTo(57_344 * 1088 / 288e9 / 250e-6, within(1e-9));
        assertThat(json.at("/ops/1/gapSeconds").asDouble()).isEqualTo(1.7e-6);
        assertThat(json.path("ops").get(4).has("mathUse")).isFalse();
        assertThat(Cli.report(saved).path("workloads")).isEqualTo(json.path("workloads"));
    }

    @Test
    void namesStayTextInCsvAndMarkdown() {
        Path profile = Profiles.write(folder, Profiles.signpost("=HYPERLINK(1)|<b>") + Profiles.op("@Op", 2, 1500));

        assertThat(Cli.run("report", "--ops", profile, "--format", "csv")
                        .succeeded()
                        .out()
                        .lines())
                .containsExactly(
                        "number,kind,name,function,device,trace,run,seconds,gap_seconds,invalid,description,inputs,outputs,cores,fidelity,dram_use,math_use,cause",
                        "1,signpost,'=HYPERLINK(1)|<b>" + ",".repeat(15),
                        "2,op,'@,,0,,,0.0000015,0" + ",".repeat(9));
        assertThat(Cli.run("report", "--ops", profile, "--format", "markdown")
                        .succeeded()
                        .out())
                .contains("| signpost: =HYPERLINK(1)\\|\\<b\\> |");
    }

    @Test
    void aLongListIsWholeUnlessRowsAreLimited() {
        Path profile = Profiles.write(folder, Profiles.op("Add", 2, 1500).repeat(2500));

        assertThat(Cli.run("report", "--ops", profile).succeeded().out().lines().filter(line -> line.contains("Add")))
                .hasSize(2500);
        assertThat(Cli.run("report", "--ops", profile, "--rows", 3).succeeded().out())
                .contains("and 2,497 more lines")
                .doesNotContain("4     0  Add");
    }

    @Test
    void whatHasNoListOfOpsIsRefused() {
        Cli.assertRefused(
                Cli.run("report", "--ops", Frozen.VERSION_1.resolve("report.json")),
                "--ops",
                "pass the profile's file");
        Cli.assertRefused(
                Cli.run("report", "--ops", Profiles.described(), "--format", "html"), "table, markdown, csv or json");
    }

    private static String mlp(String weights) {
        return "32×4096 BF16 L1 sharded, 4096×14336 " + weights + " DRAM sharded → 32×14336 BF16 L1 sharded";
    }
}
