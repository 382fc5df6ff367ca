package io.ttcensus.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Golden;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class DiffCommandTest {
    private static final String REPORT = """
            {"formatVersion": 1,
             "source": {"kind": "run", "name": "decode", "host": "one", "at": "2026-01-01T00:00:00Z"},
             "workloads": [{"name": "llama", "clock": "host", "dropped": {"table_full": 0}, "families": [
               {"family": "gdn", "rows": [{"function": "conv", "tiles": 256, "ops": 4, "seconds": 0.004, "recoveredOps": 0}]},
               {"family": "tiny", "rows": [{"function": "add", "tiles": 1, "ops": 1, "seconds": 0.000001}]}]}]}
            """;

    @TempDir
    Path folder;

    @Test
    void aPasswordInAnAddressIsInNoFormatAndNoError() {
        Script.PLAIN.run(folder, "key 0 f g 1\nrecord 1 1\n");
        try (Agent agent = Agents.start(folder)) {
            String url = agent.url().replace("//", "//name:secret@");
            for (DiffCommand.Format format : DiffCommand.Format.values()) {
                Command.Result result = Cli.run("diff", url, url, "--base=" + url, "--format", format)
                        .succeeded();
                assertThat(result.out() + result.err()).doesNotContain("name:secret");
            }
            String address = agent.url().replace("http://", "");
            for (String given :
                    List.of("http://name:se@cret@%s/x", "http://name:se/c?r#et@%s/x", "htp://name:secret@%s")) {
                for (String command : List.of("report", "top", "doctor")) {
                    assertThat(Cli.run(command, given.replace("%s", address)).err())
                            .contains(address)
                            .doesNotContain("name:", "et@");
                }
            }
            assertThat(Cli.report("name:secret@" + address).toString())
                    .contains("workloads")
                    .doesNotContain("secret");
        }
    }

    @Test
    void slowerFailsWhileFasterAndUnderTheFloorPass() throws IOException {
        assertThat(diff(REPORT.replace("0.004", "0.0048")).status()).isEqualTo(1);
        assertThat(diff(REPORT.replace("0.004", "0.0048"), "--threshold", "25%").status())
                .isZero();
        assertThat(diff(REPORT.replace("0.004", "0.002")).status()).isZero();
        String often = REPORT.replace("1, \"seconds\": 0.000001", "10, \"seconds\": 0.00001");
        Path tiny = save("tiny.json", often);
        Path slower = save("slower.json", often.replace("0.00001", "0.000019"));
        assertThat(Cli.run("diff", tiny, slower).status()).isZero();
        assertThat(Cli.run("diff", tiny, slower, "--floor", "500ns").status()).isEqualTo(1);
        assertThat(diff(REPORT.replace("\"recoveredOps\": 0", "\"recoveredOps\": 1"))
                        .status())
                .isZero();
        assertThat(diff(REPORT.replace("\"recoveredOps\": 0", "\"recoveredOps\": 40"), "--gate", "rows")
                        .status())
                .isEqualTo(1);
        String replaying = REPORT.replace("\"recoveredOps\": 0", "\"recoveredOps\": 1");
        assertThat(Cli.run(
                                "diff",
                                save("a.json", replaying),
                                save("b.json", replaying.replace("recoveredOps", "failedOps")))
                        .status())
                .isEqualTo(1);
        assertThat(diff(REPORT.replace("0.004", "0.0048"), save("second.json", REPORT))
                        .status())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({"table, diff.txt", "markdown, diff.md", "json, diff.json", "junit, diff.xml"})
    void eachFormatIsItsGoldenOne(String format, String golden) throws IOException {
        // Lines are wrapped, so the files' names must be as long in every run.
        folder = Files.createDirectories(Path.of("target", "diff"));
        Command.Result result = diff(
                REPORT.replace(
                                "4, \"seconds\": 0.004, \"recoveredOps\": 0",
                                "3, \"seconds\": 0.0036, \"recoveredOps\": 1, \"recoveredSeconds\": 0.002")
                        .replace("\"add\"", "\"<b>|mul\""),
                "--format",
                format);

        Golden.assertMatches(golden, result.out());
    }

    @Test
    void itRefusesWhatItCannotJudge() throws IOException {
        Cli.assertRefused(diff(REPORT.replace("\"host\", \"dropped", "\"kernel\", \"dropped")), "clocks differ");
        Cli.assertRefused(diff(REPORT.replace("\"table_full\": 0", "\"table_full\": 3")), "overflowed", "new.json");
        Cli.assertRefused(diff(REPORT.replace("\"tiles\": ", "\"tiles\": 9")), "nothing to compare");
        Cli.assertRefused(diff("{\"formatVersion\": 1, \"workloads\": []}"), "nothing to compare");
        Cli.assertRefused(diff(REPORT, "--threshold", "0.1"), "10%");
        Cli.assertRefused(diff(REPORT.replace("\"kind\"", "\"exitStatus\": 134, \"kind\"")), "ended with status 134");
        diff(REPORT.replace("\"kind\"", "\"exitStatus\": 143, \"kind\"")).succeeded();
        Cli.assertRefused(diff(REPORT, "--floor", "1"), "2us");
    }

    @Test
    void itWarnsOfAnotherMachineAndOfARunningTotal() throws IOException {
        assertThat(diff(REPORT).succeeded().err()).isEmpty();
        assertThat(diff(REPORT.replace("\"add\"", "\"mul\"").replace("table_full\": 0", "unjoined\": 9"))
                        .succeeded()
                        .err())
                .contains("may have run unseen");
        assertThat(diff(REPORT.replace("\"one\"", "\"two\"")).succeeded().err())
                .contains("machines differ", "from one", "from two");
        assertThat(diff(REPORT.replace("\"run\"", "\"agent\"")).succeeded().err())
                .contains("running total");
    }

    @Test
    void aProfilePassesAgainstItselfAndASlowerFamilyIsNamedAlone() throws IOException {
        Path profile = Profiles.manyFamilies(folder);
        List<String> lines = Files.readAllLines(profile);
        int column = List.of(lines.getFirst().split(",")).indexOf("DEVICE KERNEL DURATION [ns]");
        Path slower = Files.write(
                folder.resolve("slower.csv"),
                lines.stream()
                        .map(line -> {
                            String[] tallies = line.split(",", -1);
                            if (tallies[0].equals("HaloDeviceOperation")) {
                                tallies[column] = Double.toString(Double.parseDouble(tallies[column]) * 1.2);
                            }
                            return String.join(",", tallies);
                        })
                        .toList());
        Cli.run("report", profile, "--output", folder.resolve("base.json")).succeeded();

        Cli.run("diff", profile, profile).succeeded();
        Command.Result result = Cli.run("diff", folder.resolve("base.json"), slower);
        List<String> others = Cli.report(profile)
                .at("/workloads/0/families")
                .valueStream()
                .map(family -> family.path("family").asString())
                .filter(name -> !name.equals("Halo"))
                .toList();
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out())
                .startsWith("FAIL: a regression in Halo.\n")
                .contains("+20.0%")
                .doesNotContain(others);
    }

    @Test
    void aRowEditedWithoutItsChipsStillCounts() throws IOException {
        Path base = folder.resolve("base.json");
        Cli.run("report", Profiles.write(folder, Profiles.op("A", 1, 100_000)), "--output", base)
                .succeeded();
        JsonNode edited = Cli.parse(Files.readString(base));
        ((ObjectNode) edited.at("/workloads/0/families/0/rows/0")).put("seconds", 150e-6);

        Command.Result result = Cli.run("diff", base, save("edited.json", edited.toString()));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("not the sum of its chips");
    }

    private Command.Result diff(String doctored, Object... more) throws IOException {
        return Cli.run(
                Stream.concat(Stream.of("diff", save("base.json", REPORT), save("new.json", doctored)), Stream.of(more))
                        .toArray());
    }

    private Path save(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static Command.Result ofCases(String after, Object... more) {
        return Cli.run(
                Stream.concat(Stream.of("diff", Profiles.ofCase("base"), Profiles.ofCase(after)), Stream.of(more))
                        .toArray());
    }

    private static JsonNode first(Command.Result result) {
        return Cli.parse(result.out()).at("/workloads/0");
    }

    @ParameterizedTest
    @CsvSource({"longer_gaps, 742.0e-6, gaps, 397.6e-6", "more_ops, 646.2e-6, more, 300e-6"})
    void aStepThatGrowsFailsThoughNoRowIsSlower(String name, double seconds, String kind, double extra) {
        Command.Result result = ofCases(name, "--format=json");

        assertThat(result.status()).isEqualTo(1);
        assertThat(first(result).at("/total/newSeconds").asDouble()).isCloseTo(seconds, within(1e-12));
        assertThat(first(result).at("/contributions/0/kind").asString()).isEqualTo(kind);
        assertThat(first(result).at("/contributions/0/extraSeconds").asDouble()).isCloseTo(extra, within(1e-12));
        assertThat(first(ofCases(name, "--format=json", "--gate=rows").succeeded()))
                .isEqualTo(first(result));
    }

    @Test
    void timesThatEitherSideLostAreRefusedByRow() {
        assertThat(List.of(
                        ofCases("lost_matmuls"),
                        Cli.run("diff", Profiles.ofCase("lost_matmuls"), Profiles.ofCase("base"))))
                .allSatisfy(result -> {
                    assertThat(result.status()).isEqualTo(2);
                    assertThat(result.err()).contains("87.7%", "Matmul/-/16384");
                });
    }

    @Test
    void aTimeWithinTheSpreadOfSeveralBaselinesPasses() throws IOException {
        Object[] bases = {
            "--base",
            save("b.json", REPORT.replace("0.004", "0.005")),
            "--base",
            save("c.json", REPORT.replace("0.004", "0.0039"))
        };

        assertThat(diff(REPORT.replace("0.004", "0.0048"), bases).succeeded().out())
                .contains("3.901 ms to 5.001 ms");
        assertThat(diff(REPORT.replace("0.004", "0.0051"), bases).status()).isEqualTo(1);
    }

    @Test
    void batchSizesAndContextsThatDifferAreBothGiven() throws IOException {
        String stepped = REPORT.replace(
                "\"clock\"",
                "\"steps\": 1, \"tokens\": 8, \"stepDetails\": {\"contextSteps\": 1, \"contextSum\": 100}, \"clock\"");

        assertThat(Cli.run(
                                "diff",
                                save("a.json", stepped),
                                save("b.json", stepped.replace(": 8", ": 32").replace(": 100", ": 900")))
                        .succeeded()
                        .err())
                .containsPattern("batch sizes .* 8 in .* 32 in")
                .containsPattern("contexts .* 100 in .* 900 in");
    }

    @Test
    void aMatmulsActivationThatAnEarlierReleaseNamedTwiceStillPairs() throws IOException {
        String matmul = REPORT.replace("gdn", "Matmul");
        assertThat(Cli.run(
                                "diff",
                                save("a.json", matmul.replace("conv", "silu+silu")),
                                save("b.json", matmul.replace("conv", "silu").replace("0.004", "0.005")),
                                "--gate=rows")
                        .out())
                .startsWith("FAIL: a regression in Matmul.");
    }

    @Test
    void theOutputFileHasTheFormatOfItsEndingAndNeverReplacesASource() throws IOException {
        Command.Result result = diff(REPORT.replace("0.004", "0.005"), "--output", folder.resolve("diff.xml"));

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("FAIL: a regression in");
        assertThat(folder.resolve("diff.xml")).content().contains("<failure");
        diff(REPORT, "--output", folder.resolve("diff")).succeeded();
        assertThat(Cli.parse(Files.readString(folder.resolve("diff")))
                        .path("passed")
                        .asBoolean())
                .isTrue();
        Cli.assertRefused(diff(REPORT, "--output", folder.resolve("base.json")), "would overwrite a source");
        Cli.assertRefused(diff(REPORT, "--output", folder.resolve("absent/diff.md")), "cannot write");
    }

    @Test
    void cheaperWeightsAreCreditedAndDearerOnesBlamed() {
        Path eight = TestData.realProfile("decode/llama8b_1chip.csv");
        Path four = TestData.realProfile("decode/llama8b_1chip_bfp4.csv");
        Command.Result reverse = Cli.run("diff", four, eight);

        assertThat(Cli.run("diff", eight, four).succeeded().out())
                .contains("led by faster Matmul", "weights BFP8 → BFP4");
        assertThat(reverse.status()).isEqualTo(1);
        assertThat(reverse.out()).contains("led by slower Matmul", "weights BFP4 → BFP8");
    }

    @Test
    void aRowsChangedMixIsNoSlowdownAndTwoRunsOfOneBuildPass() {
        Path on = TestData.realProfile("tt-bio/ops_on_2.csv.gz");

        assertThat(Cli.run("diff", TestData.realProfile("tt-bio/ops_rb_fit_2.csv.gz"), on)
                        .succeeded()
                        .out()
                        .replace('\n', ' '))
                .contains("(+1.5%)", "led by added Transpose");
        Cli.run("diff", on, TestData.realProfile("tt-bio/ops_on_3.csv.gz")).succeeded();
    }
}
