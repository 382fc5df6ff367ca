package io.ttcensus.agent.source.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.census.model.Variant;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ProfileCausesTest {
    private static final int LINES_OF_A_SCREEN = 40;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "bh20_oft.csv, 47, narrow_rows Reshape",
        "bh20_oft_integral_image_trace.csv, 83, movement Permute",
        "bh_64_clip_encoder_1.csv, 91, below_limit MinimalMatmul",
        "bh_8xp150_deepseek_v3_d_p.csv, 97, collective RingJointSDPA",
        "segformer_2024_10_04.csv, 98, few_cores TilizeWithValPadding",
        "tt-bio/ops_on_2.csv.gz, 77, movement Transpose",
        "decode/llama8b_1chip.csv, 87, at_limit Matmul"
    })
    void mostOfARealProfileHasACauseAndItsBestLeversAreOnTheFirstScreen(String file, long namedPercent, String best) {
        Path profile = TestData.realProfile(file);
        JsonNode workload = Cli.report(profile).at("/workloads/0");
        double all = workload.at("/totals/seconds").asDouble();

        assertThat(secondsOf(workload, _ -> true)).isCloseTo(all, withinPercentage(1e-9));
        assertThat(Math.round(100 * secondsOf(workload, cause -> !cause.matches("unexplained|shape_unreliable")) / all))
                .isGreaterThanOrEqualTo(namedPercent);
        assertThat(workload.at("/levers/0/lever").asString() + " "
                        + workload.at("/levers/0/target").asString())
                .isEqualTo(best);
        assertThat(workload.findValues("dramUse")).isNotEmpty().allMatch(use -> use.asDouble() <= 1);
        assertThat(workload.findValues("mathUse")).allMatch(use -> use.asDouble() <= 1);
        String screen = Cli.run("report", profile)
                .succeeded()
                .out()
                .lines()
                .limit(LINES_OF_A_SCREEN)
                .map(String::strip)
                .collect(Collectors.joining(" "));
        workload.path("levers")
                .valueStream()
                .filter(lever -> !lever.path("trifle").asBoolean())
                .limit(3)
                .forEach(lever ->
                        assertThat(screen).contains(lever.path("advice").asString()));
    }

    @Test
    void thePriceOfLlamasMlpInLessPrecisionIsNearWhatItReallySaved() {
        double priced = ofMlp("decode/llama8b_1chip.csv", "savingSeconds");
        double saved = ofMlp("decode/llama8b_1chip.csv", "seconds") - ofMlp("decode/llama8b_1chip_bfp4.csv", "seconds");

        assertThat(saved).isCloseTo(256e-6, within(1e-6));
        assertThat(priced).isCloseTo(saved, withinPercentage(30));
    }

    @Test
    void aRowIsDividedIntoVariantsAndCausesAreRankedBySaving() {
        JsonNode workload = Cli.report(Profiles.described()).at("/workloads/0");

        assertThat(matmuls(workload).map(each -> each.path("description").asString() + ": " + each.path("ops")))
                .containsExactly(
                        "32×4096 BF16 × 4096×14336 BFP8, DRAM, HiFi2, 12 cores (ops 5, 6, after signpost \"layer\"): 2",
                        "32×4096 BF16 × 4096×14336 BFP4, DRAM, LoFi, 12 cores (op 7, after signpost \"layer\"): 1");
        assertThat(workload.path("levers")
                        .valueStream()
                        .map(lever -> Stream.of("lever", "target", "basis")
                                .map(field -> lever.path(field).asString())
                                .collect(Collectors.joining(" "))))
                .containsExactly(
                        "few_cores Tilize at_most",
                        "at_limit Matmul modelled",
                        "movement Permute at_most",
                        "dram_bound Softmax at_most");
    }

    @Test
    void anUnknownChipHasNoLimitsUntilItIsStatedAlsoForASavedReport() throws IOException {
        Path profile = altered("wormhole_b0", "quasar");
        Path saved = folder.resolve("saved.json");
        Cli.run("report", profile, "--output", saved).succeeded();

        assertThat(Cli.report(profile).findValues("dramLimitSeconds")).isEmpty();
        assertThat(Cli.run("report", profile).out())
                .containsIgnoringWhitespaces("pass --chip wormhole or --chip blackhole");
        for (Path source : List.of(profile, saved)) {
            JsonNode first = matmuls(
                            Cli.report(source, "--chip", "blackhole", "--chip-bandwidth", 448, "--chip-clock", 1.1)
                                    .at("/workloads/0"))
                    .findFirst()
                    .orElseThrow();
            assertThat(first.path("dramLimitSeconds").asDouble()).isCloseTo(57_344 * 1088 / 448e9, within(1e-12));
            assertThat(first.path("mathLimitSeconds").asDouble()).isCloseTo(57_344 * 32 / (8 * 1.1e9), within(1e-12));
        }
        Cli.assertRefused(Cli.run("report", profile, "--chip-clock", 1350), "--chip-clock", "gigahertz");
    }

    @Test
    void oneOpThatBeatsItsLimitMakesItsVariantUnreliable() throws IOException {
        Path profile = altered(",250000,", ",200000,");

        assertThat(matmuls(Cli.report(profile).at("/workloads/0"))
                        .map(each -> each.path("cause").asString() + " " + each.has("dramUse")))
                .containsExactly("shape_unreliable false", "at_limit true");
        assertThat(Cli.run("report", profile).out()).contains("--no-op-info-cache");
    }

    @Test
    void withoutTypesTheRowsStayAndTheMissingColumnIsNamed() throws IOException {
        Path profile = altered("INPUT_1_DATATYPE", "NOTE");

        assertThat(Profiles.rows(Cli.report(profile))).isEqualTo(Profiles.rows(Cli.report(Profiles.described())));
        assertThat(Cli.run("report", profile).succeeded().err()).contains("no limits or causes", "INPUT_1_DATATYPE");
    }

    @Test
    void pastTheBoundOnVariantsTimeIsUnexplainedAndTheReportSaysSo() throws IOException {
        List<String> lines = Files.readAllLines(Profiles.described());
        String permute = lines.get(lines.size() - 2) + "\n";
        Path profile = Files.writeString(
                folder.resolve("many.csv"),
                lines.getFirst() + "\n"
                        + IntStream.range(0, Variant.MAX_SPECS + 2048)
                                .mapToObj(i -> permute.replace("{}", "{'seed': '" + i + "'}"))
                                .collect(Collectors.joining()));

        assertThat(Cli.run("report", profile).succeeded().out())
                .containsIgnoringWhitespaces(
                        "Causes: movement 80.0%, unexplained 20.0%.", "came after the first 8,192 variants");
    }

    private Path altered(String from, String to) throws IOException {
        return Files.writeString(
                folder.resolve("altered.csv"),
                Files.readString(Profiles.described()).replace(from, to));
    }

    private static double secondsOf(JsonNode workload, Predicate<String> cause) {
        return workload.path("causes")
                .valueStream()
                .filter(each -> cause.test(each.path("cause").asString()))
                .mapToDouble(each -> each.path("seconds").asDouble())
                .sum();
    }

    private static double ofMlp(String file, String field) {
        return matmuls(Cli.report(TestData.realProfile(file)).at("/workloads/0"))
                .filter(each -> each.path("description").asString().contains("14336"))
                .mapToDouble(each -> each.path(field).asDouble())
                .sum();
    }

    private static Stream<JsonNode> matmuls(JsonNode workload) {
        return Cli.find(workload.path("families"), "family", "Matmul")
                .path("rows")
                .valueStream()
                .flatMap(row -> row.path("variants").valueStream());
    }

    @Test
    void anAgentThatWasFedAProfileGivesItsCausesAndExportsThem(@TempDir Path segments) throws Exception {
        JsonNode expected = Cli.report(Profiles.described()).at("/workloads/0");
        Profiles.played(segments, Profiles.described());
        double dramSeconds = expected.findValues("variants").stream()
                .flatMap(JsonNode::valueStream)
                .mapToDouble(variant -> variant.path("ops").asDouble(0)
                        * variant.path("dramLimitSeconds").asDouble(0))
                .sum();

        try (Agent agent = Agents.start(segments)) {
            JsonNode live = Cli.report(agent.url()).at("/workloads/0");
            Scrape scrape = Scrape.of(agent.url());

            assertThat(live.path("causes")).isEqualTo(expected.path("causes")).hasSizeGreaterThan(2);
            assertThat(live.path("levers")).isEqualTo(expected.path("levers"));
            expected.path("causes")
                    .forEach(cause -> assertThat(scrape.value(
                                    "cause_seconds",
                                    "window=all",
                                    "cause=" + cause.path("cause").asString()))
                            .isEqualTo(cause.path("seconds").asDouble()));
            assertThat(scrape.value("dram_bytes_total", "device=0"))
                    .isCloseTo(dramSeconds * 288e9, withinPercentage(1e-6));
            assertThat(scrape.value("math_limit_seconds_total", "device=0"))
                    .isBetween(1e-6, expected.at("/totals/seconds").asDouble());
            scrape.assertPromtoolAccepts();
            assertThat(Cli.run("top", agent.url()).out())
                    .contains(expected.at("/causes/0/cause").asString());
        }
    }

    @Test
    void aLayoutOrAHostTimeThatCannotBeReadIsNotGuessed(@TempDir Path folder) throws IOException {
        String text = Files.readString(Profiles.described());
        Path file = Files.writeString(
                folder.resolve("ops.csv"),
                text.replaceFirst("ROW_MAJOR", "ROW MAJOR.")
                        + text.lines()
                                .filter(line -> line.contains("python_fallback"))
                                .findFirst()
                                .orElseThrow()
                                .replace("2500000", "n/a")
                        + "\n");
        JsonNode source = Cli.report(file).path("source");

        assertThat(source.path("warnings").toString()).contains("INPUT_0_LAYOUT is neither TILE nor ROW_MAJOR");
        assertThat(source.path("skippedHostOps").asInt()).isEqualTo(2);
        assertThat(source.has("hostOpSeconds")).isFalse();
        assertThat(Cli.report(Profiles.described()).at("/source/hostOpSeconds").asDouble())
                .isEqualTo(0.0025);
    }
}
