package io.ttcensus.agent.source.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Limits and advice, on small profiles that were once answered wrongly and on real tuning. */
class AdviceTest {
    @TempDir
    Path folder;

    private static JsonNode ofCase(String name, Object... options) {
        return workload(Profiles.ofCase(name), options);
    }

    private static JsonNode real(String name, Object... options) {
        return workload(TestData.realProfile(name), options);
    }

    private static JsonNode workload(Path file, Object... options) {
        return Cli.report(Stream.concat(Stream.of(file), Stream.of(options)).toArray())
                .at("/workloads/0");
    }

    private static Stream<JsonNode> changes(JsonNode workload) {
        return workload.path("levers")
                .valueStream()
                .flatMap(lever -> lever.path("changes").valueStream());
    }

    private static String firstLever(JsonNode workload) {
        return workload.at("/levers/0/lever").asString() + " "
                + workload.at("/levers/0/target").asString();
    }

    @ParameterizedTest
    @CsvSource({
        "two_workers_a_bank, 64.51 µs, at_limit",
        "one_worker_a_bank, 64.51 µs, at_limit",
        "prefetched_weights, 73.16 µs, below_limit",
        "declared_roofline, 20.00 µs, dram_bound",
        "one_byte_types, 196.6 µs, movement",
        "attention_small_chunks, 262.1 µs, below_limit",
        "padded_channels, 58.26 µs, padding"
    })
    void theLimitHoldsUnderAnyConfig(String name, String limit, String cause) {
        JsonNode workload = ofCase(name);

        assertThat(workload.at("/limits/sentence").asString()).contains("a limit of " + limit);
        assertThat(workload.at("/causes/0/cause").asString()).isEqualTo(cause);
        assertThat(workload.toString()).doesNotContain("shape_unreliable");
    }

    @Test
    void aBoardHasItsOwnBanksAndOpsInL1HaveNoLimit() {
        assertThat(Cli.run("report", Profiles.ofCase("seven_banks"), "--chip", "p100a")
                        .out())
                .containsIgnoringWhitespaces("a limit of 141.3 µs", "7 cores", "89.8% of DRAM and 62.6% of math");
        assertThat(ofCase("seven_banks", "--chip", "galaxy-wormhole")
                        .at("/limits/sentence")
                        .asString())
                .contains("336 GB/s");
        assertThat(ofCase("all_in_l1").toString()).doesNotContain("imitSeconds").contains("no limit is known");
    }

    @ParameterizedTest
    @CsvSource({"moe_dispatch, 0.400", "norm_halves, 0.059"})
    void onlyOpsThatCrossChipsAreCollective(String name, double share) {
        assertThat(Cli.find(ofCase(name).path("causes"), "cause", "collective")
                        .path("share")
                        .asDouble())
                .isCloseTo(share, within(0.0005));
    }

    @Test
    void eachCaseGetsItsLeverAndNoneThatIsAlreadySo() {
        assertThat(ofCase("one_worker_a_bank").at("/levers/0/changes/0/set").toString())
                .isEqualTo("{\"num_workers_per_dram_bank\":2}");
        assertThat(ofCase("attention_small_chunks").at("/levers/0/advice").asString())
                .contains("q_chunk_size=256 and k_chunk_size=256");
        assertThat(firstLever(ofCase("padded_channels"))).isEqualTo("padding Matmul");
        assertThat(Cli.find(ofCase("moe_dispatch").path("levers"), "lever", "balance")
                        .path("target")
                        .asString())
                .isEqualTo("chip 1");
        assertThat(ofCase("two_workers_a_bank").path("levers")).isEmpty();
        assertThat(ofCase("attention_large_chunks").path("levers")).isEmpty();
    }

    @Test
    void variantsThatReadAlikeSayWhatDiffersAndGiveTheirNumbersInTheListOfOps() throws IOException {
        List<String> one = Files.readAllLines(Profiles.ofCase("one_worker_a_bank"));
        String capture = one.get(1).replace(",50000,117300,", ",,,").replaceFirst(",0,1$", ",,");
        Path file = Files.write(
                folder.resolve("ops.csv"),
                List.of(one.get(0), capture, one.get(1), one.get(1).replace("in0_block_w=4", "in0_block_w=2")));
        JsonNode variants = workload(file).at("/families/0/rows/0/variants");

        assertThat(variants.findValuesAsString("description"))
                .map(text -> text.replaceFirst(".*cores, ", ""))
                .containsExactly("in0_block_w 4 (op 1)", "in0_block_w 2 (op 2)");
        assertThat(variants.at("/1/config/in0_block_w").intValue()).isEqualTo(2);
        assertThat(variants.at("/0/modelSeconds").asDouble()).isCloseTo(117.3e-6, withinPercentage(15));
    }

    @ParameterizedTest
    @CsvSource({
        "one_worker_a_bank, two_workers_a_bank, 'num_workers_per_dram_bank 1 → 2; saved 45.60 µs an op, priced at'",
        "attention_large_chunks, attention_small_chunks, 'q_chunk_size 256 → default, k_chunk_size 256 → default'"
    })
    void diffNamesTheSetting(String before, String after, String words) {
        assertThat(Cli.run("diff", Profiles.ofCase(before), Profiles.ofCase(after))
                        .out())
                .containsIgnoringWhitespaces(words);
    }

    @Test
    void phisNormsLeadAndNothingIsOfferedThatMadeItSlowerOrThatItNeeds() {
        JsonNode phi = real("tuning/phi35_incumbent.csv");

        assertThat(firstLever(phi)).isEqualTo("few_cores LayerNorm");
        assertThat(phi.at("/levers/0/savingSeconds").asDouble()).isCloseTo(76e-6, withinPercentage(30));
        assertThat(changes(phi))
                .isNotEmpty()
                .noneMatch(change -> change.path("code").asString().matches("(?s).*DRAMSharded.*HiFi2.*"));
        assertThat(phi.path("levers").toString()).doesNotContain("Remove NLP", "Remove Concat", "\"merge\"");
    }

    @Test
    void qwensPaddingLeadsAndItsMatmulsArePairedAcrossTheReshape() {
        JsonNode fused = real("tuning/qwen32b_fused.csv");
        Command.Result diff = Cli.run(
                "diff",
                TestData.realProfile("tuning/qwen32b_fused.csv"),
                TestData.realProfile("tuning/qwen32b_final.csv"),
                "--format=json");

        assertThat(firstLever(fused)).isEqualTo("padding Matmul");
        assertThat(fused.at("/levers/0/changes/0/code").asString()).contains("ttnn.reshape(x, (1, 1, 32, 5120))");
        // Its BF16 weights take 1.905 ms to read, and the final ones 535.7 µs.
        assertThat(fused.at("/pace/limitStepSeconds").asDouble()).isBetween(1.905e-3, 2.2e-3);
        assertThat(real("tuning/qwen32b_final.csv").at("/pace/limitStepSeconds").asDouble())
                .isBetween(535e-6, 555e-6);
        JsonNode compared = Cli.parse(diff.out()).at("/workloads/0");
        assertThat(compared.path("added").toString() + compared.path("missing")).doesNotContain("Matmul");
    }

    @Test
    void deepSeeksSparseMatmulsLeadAndTheirBlockIsNamed() {
        assertThat(firstLever(real("tuning/deepseek_E30.csv.gz"))).isEqualTo("few_cores SparseMatmul");
        assertThat(Cli.run(
                                "diff",
                                TestData.realProfile("tuning/deepseek_E32.csv.gz"),
                                TestData.realProfile("tuning/deepseek_E34.csv.gz"))
                        .out())
                .contains("in0_block_w 1 → 4");
    }

    @Test
    void llamasOneLayerIsScaledToItsThirtyTwoAlsoInASavedReport() {
        Path saved = folder.resolve("whole.json");
        Cli.run(
                        "report",
                        TestData.realProfile("tuning/llama8b_4chips_one_layer.csv"),
                        "--trace=0,1",
                        "--layers=32",
                        "--layer-ops=5-40",
                        "--output",
                        saved)
                .succeeded();
        JsonNode whole = workload(saved);

        assertThat(whole.at("/pace/tokensPerSecond").asDouble()).isCloseTo(100.6, within(0.05));
        assertThat(whole.at("/totals/ops").asInt()).isEqualTo(84);
        assertThat(whole.path("notices").toString()).contains("modelled");
    }

    @Test
    void repeatsBesideTheNamedLayerAreProfiledLayersToo() throws IOException {
        List<String> lines = Files.readAllLines(Profiles.ofCase("one_byte_types"));
        String head = lines.get(1).replace("Typecast", "Head");
        String cast = lines.get(1).replace(",50000,120000,", ",600,120000,");
        Path file = Files.write(
                folder.resolve("ops.csv"), List.of(lines.get(0), head, cast, lines.get(2), cast, lines.get(2)));
        JsonNode profiled = workload(file);
        JsonNode whole = workload(file, "--layers=10", "--layer-ops=4-5");

        assertThat(whole.at("/layers/profiled").asInt()).isEqualTo(2);
        assertThat(whole.at("/layers/seconds").asDouble()).isCloseTo(241.2e-6, within(1e-9));
        assertThat(whole.at("/pace/tokenSeconds").asDouble()).isCloseTo(120e-6 + 10 * 241.2e-6, within(1e-9));
        assertThat(whole.at("/levers/0/savingSeconds").asDouble())
                .isCloseTo(5 * profiled.at("/levers/0/savingSeconds").asDouble(), within(1e-9));
        assertThat(whole.path("totals")).isEqualTo(profiled.path("totals"));
        Cli.assertRefused(Cli.run("report", file, "--layers=1", "--layer-ops=4-5"), "more than --layers");
        Cli.assertRefused(Cli.run("report", file, "--layers=10", "--layer-ops=4-9"), "among its 5 lines");
        Cli.assertRefused(Cli.run("report", file, "--layers=10"), "--layer-ops");
    }

    @Tag("long")
    @Test
    void aRealTtnnBuildsEveryOfferedConfigThatItKnows() throws IOException {
        String ttnn = System.getProperty("ttcensus.ttnn", "");
        assumeTrue(!ttnn.isEmpty(), "scripts/test-long installs this, and sets ttcensus.ttnn");
        List<Path> profiles =
                new ArrayList<>(List.of(Profiles.ofCase("one_worker_a_bank"), Profiles.ofCase("norm_halves")));
        profiles.add(TestData.project("agent/src/test/resources/profiles/untuned.csv"));
        try (Stream<Path> all = Files.walk(Path.of(System.getProperty("ttcensus.testdata")))) {
            all.filter(file -> file.toString().matches(".*/profiles/(tuning/|tt-bio/|decode/|bh)[^/]*csv(\\.gz)?"))
                    .forEach(profiles::add);
        } catch (NoSuchFileException e) {
            // The made-up profiles cover each kind of code.
        }
        List<String> codes = profiles.stream()
                .flatMap(file -> changes(workload(file)))
                .map(change -> change.path("code").asString())
                .distinct()
                .toList();
        Path list = Files.writeString(
                folder.resolve("codes.json"), JsonMapper.shared().writeValueAsString(codes));

        assertThat(String.join("", codes))
                .contains("Cast1D", "CastProgram", "in_banks", "output_memory", "UnaryWithParam");
        assertThat(Command.of(
                                Path.of(ttnn, "bin/python"),
                                "-B",
                                TestData.project("agent/src/test/python/real/build_configs.py"),
                                list)
                        .env("TT_METAL_HOME", Path.of(ttnn, "libexec/tt-metalium"))
                        .env("HOME", folder)
                        .in(folder)
                        .run()
                        .succeeded()
                        .out())
                .contains("built " + codes.size());
    }
}
