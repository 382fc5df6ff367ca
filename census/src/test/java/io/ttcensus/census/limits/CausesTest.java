package io.ttcensus.census.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.ttcensus.census.advice.Lever;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.Planted;
import io.ttcensus.census.model.Recorder;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The expected figures are worked out in the comments, for a Wormhole: 1 GHz, 288 GB/s, 12 banks and 64 cores. */
class CausesTest {
    private static final String WORMHOLE = " chip=wormhole chip_cores=64";
    private static final String MLP =
            "in=32x4096:BFLOAT16:TILE:L1_WIDTH_SHARDED in=4096x14336:BFLOAT8_B:TILE:DRAM_WIDTH_SHARDED"
                    + " out=32x14336:BFLOAT16:TILE:L1_WIDTH_SHARDED cores=64 fidelity=HiFi2";
    /** 2,097,152 bytes, which take 7.282 µs to move. */
    private static final String SQUARE = "=1024x1024:BFLOAT16:TILE:DRAM_INTERLEAVED";

    private static final String IN_AND_OUT = "in" + SQUARE + " out" + SQUARE;

    @Test
    void aMatmulWithWeightsShardedInDramComputesOnOneCoreABank() {
        VariantAnswer variant = only("Matmul", MLP + WORMHOLE, 253.8);

        // 128 × 448 tiles of 1,088 bytes, and as many products of 32 cycles on 12 cores.
        assertThat(variant.limits().orElseThrow().dramSeconds()).isCloseTo(57_344 * 1088 / 288e9, within(1e-12));
        assertThat(variant.limits().orElseThrow().mathSeconds()).hasValueCloseTo(57_344 * 32 / 12e9, within(1e-12));
        assertThat(variant.description()).isEqualTo("32×4096 BF16 × 4096×14336 BFP8, DRAM, HiFi2, 12 cores");
        assertThat(variant.measures()).isEqualTo("1 op of 253.8 µs, using 85.4% of DRAM and 60.3% of math");
    }

    @Test
    void withoutAModelLessPrecisionIsBoundedTogetherAndEachAlone() {
        Answers answers = answers("MinimalMatmul", MLP + WORMHOLE, 253.8);

        // Tuned, it takes 240.7 µs for DRAM and 191.1 µs for math. With BFP4 the first is 127.4 µs, and with LoFi the
        // second 95.6.
        assertThat(answers.levers()).singleElement().satisfies(lever -> {
            assertThat(lever.basis()).isEqualTo(Lever.Basis.AT_MOST);
            assertThat(lever.saving().seconds()).isCloseTo(253.8e-6 * (1 - 576 / 1088.0), within(1e-10));
            assertThat(lever.advice())
                    .contains(
                            "dtype=ttnn.bfloat4_b (alone it saves 52.25 µs in all)",
                            "math_fidelity=LoFi in its compute_kernel_config (alone it saves nothing)",
                            "Both change the model's output");
        });
    }

    @Test
    void anOpAtItsLimitAndAtTheLeastPrecisionHasNoLever() {
        Answers answers =
                answers("Matmul", MLP.replace("BFLOAT8_B", "BFLOAT4_B").replace("HiFi2", "LoFi") + WORMHOLE, 140);

        assertThat(answers.causes().summary()).isEqualTo("at_limit 100.0%");
        assertThat(answers.levers()).isEmpty();
    }

    static Stream<Arguments> rules() {
        String rows = "=9856x6:BFLOAT16:ROW_MAJOR:DRAM_INTERLEAVED";
        return Stream.of(
                arguments("AllGather", IN_AND_OUT + " cores=2", 500, Cause.COLLECTIVE, 0),
                arguments("PagedUpdateCache", IN_AND_OUT + " cores=1", 1, Cause.UNEXPLAINED, 0),
                arguments("Softmax", IN_AND_OUT + " cores=64", 14, Cause.SHAPE_UNRELIABLE, 0),
                arguments("Softmax", IN_AND_OUT + " cores=64 fastest_ns=14000", 100, Cause.SHAPE_UNRELIABLE, 0),
                arguments("Softmax", IN_AND_OUT + " cores=64 scattered=1", 100, Cause.SHAPE_UNRELIABLE, 0),
                // On 64 cores it would take 6,400 / 64 µs, or else the 14.564 / 0.9 µs that DRAM needs.
                arguments("Tilize", IN_AND_OUT + " cores=1", 6400, Cause.FEW_CORES, 6300),
                arguments("Tilize", IN_AND_OUT + " cores=1", 640, Cause.FEW_CORES, 640 - 16.182),
                // 2 × 118,272 bytes take 0.821 µs.
                arguments("Reshape", "in" + rows + " out" + rows + " cores=64", 120, Cause.NARROW_ROWS, 120 - 0.913),
                arguments("Matmul", MLP, 1000, Cause.BELOW_LIMIT, 1000 - 240.703),
                arguments("Permute", IN_AND_OUT + " cores=64", 20, Cause.MOVEMENT, 20),
                arguments("Softmax", IN_AND_OUT + " cores=16", 20, Cause.DRAM_BOUND, 14.564),
                arguments("Softmax", IN_AND_OUT + " cores=17", 23, Cause.UNEXPLAINED, 0));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aVariantGetsTheFirstCauseThatApplies(
            String family, String spec, double micros, Cause cause, double savedMicros) {
        Explanation explanation = only(family, spec + WORMHOLE, micros).explanation();

        assertThat(explanation.cause()).isEqualTo(cause);
        assertThat(explanation.savingSeconds() * 1e6).isCloseTo(savedMicros, within(0.001));
    }

    static Stream<Arguments> tensorsMoved() {
        String large = "=65536x1024:BFLOAT16:TILE:DRAM_INTERLEAVED";
        return Stream.of(
                arguments("Move", "in" + SQUARE + " " + IN_AND_OUT, 2),
                arguments("BinaryNg", "in" + SQUARE + " " + IN_AND_OUT, 3),
                arguments("BinaryNg", "in" + SQUARE + " in" + SQUARE + " " + IN_AND_OUT, 3),
                arguments("Slice", "in" + large + " out" + SQUARE, 2),
                arguments("SliceWrite", "in" + SQUARE + " in" + large + " out" + large, 2),
                arguments("Softmax", "in" + SQUARE + " out" + SQUARE.replace("DRAM", "L1"), 1));
    }

    @ParameterizedTest
    @MethodSource("tensorsMoved")
    void onlyWhatIsReallyMovedCountsAndOnlyOnce(String family, String spec, int squares) {
        assertThat(only(family, spec + WORMHOLE, 1000)
                        .limits()
                        .orElseThrow()
                        .work()
                        .dramBytes())
                .isEqualTo(squares * 2_097_152.0);
    }

    @Test
    void whatIsNotKnownGivesNoLimitAndANoteOnWhatToDo() {
        Map<String, String> noteBySpec = Map.of(
                MLP,
                "pass --chip wormhole or --chip blackhole",
                MLP.replace("BFLOAT8_B", "MXFP6") + WORMHOLE,
                "MXFP6 in DRAM_WIDTH_SHARDED",
                MLP.replace(" fidelity=HiFi2", "") + WORMHOLE,
                "whose fidelity, weights or output is not given",
                MLP + WORMHOLE + " fastest_ns=1000",
                "python -m tracy --no-op-info-cache",
                "in=nonsense",
                "were not described");
        noteBySpec.forEach((spec, note) -> {
            Answers answers = answers("Matmul", spec, 253.8);
            assertThat(answers.causes().variants().getFirst().measures()).isEqualTo("1 op of 253.8 µs");
            assertThat(answers.limitSentence()).isEmpty();
            assertThat(answers.causes().notes())
                    .singleElement()
                    .asString()
                    .startsWith("100.0% of the time")
                    .contains(note);
        });
    }

    @ParameterizedTest
    @CsvSource({"BFLOAT16, true", "BFLOAT8_B, false"})
    void mergingIsPricedOnlyFromALineThroughLikeVariants(String widestType, boolean isPriced) {
        Workload workload = new Planted()
                .clean("Softmax/-/1", 9, 11)
                .clean("Softmax/-/2", 9, 12)
                .clean("Softmax/-/4", 9, 14)
                .workload();
        Map<Variant, Tally> variants = new LinkedHashMap<>();
        workload.tallies().forEach((deviceKey, tally) -> {
            long tiles = deviceKey.key().tiles();
            variants.put(
                    new Variant(
                            deviceKey,
                            "in=32x%s:%s:TILE:L1_INTERLEAVED"
                                    .formatted(32 * tiles, tiles == 4 ? widestType : "BFLOAT16")),
                    tally);
        });

        assertThat(Answers.of(workload.withVariants(variants)).levers()).hasSize(isPriced ? 1 : 0);
    }

    @Test
    void aNegligibleLeverIsPricedAndNotShown() {
        Workload workload = new Planted()
                .clean("Softmax/-/1024", 1, 197_000)
                .clean("Permute/-/1", 1, 0.906)
                .workload()
                .withVariants(Map.of(
                        new Variant(
                                DeviceKey.unbatched(new Key("Permute", "-", 1), 0),
                                "in=32x32:BFLOAT16:TILE:L1_INTERLEAVED" + WORMHOLE),
                        Tally.clean(Elapsed.ofNanos(906))));
        Answers answers = Answers.of(workload);

        assertThat(answers.levers()).map(Lever::target).containsExactly("Permute");
        assertThat(answers.leversWorthShowing()).isEmpty();
        assertThat(answers.whyNoLever()).contains("Nothing that can be priced would save 0.5% of the time.");
    }

    @Test
    void causesAddUpNoUseIsAboveTheLimitAndNoLeverSavesMoreThanThereIs() {
        SplittableRandom random = new SplittableRandom(12);
        List<String> families = List.of("Matmul", "Conv2d", "AllGather", "Reshape", "Softmax", "SdpaDecode");
        for (int round = 0; round < 200; round++) {
            Recorder recorder = new Recorder(Limits.DEFAULT);
            Map<Variant, Tally> variants = new LinkedHashMap<>();
            for (int op = 0; op < 30; op++) {
                DeviceKey deviceKey = DeviceKey.unbatched(
                        new Key(families.get(random.nextInt(6)), "-", 1 << random.nextInt(8)), random.nextInt(3));
                double seconds = random.nextInt(1, 400) / 1e6;
                recorder.record(deviceKey, seconds);
                if (random.nextInt(5) > 0) {
                    String spec =
                            (random.nextBoolean() ? MLP : IN_AND_OUT + " cores=" + (1 << random.nextInt(7))) + WORMHOLE;
                    variants.merge(new Variant(deviceKey, spec), Tally.clean(Elapsed.ofSeconds(seconds)), Tally::plus);
                }
            }
            Answers answers = Answers.of(
                    recorder.workload("made-up", Clock.KERNEL, Steps.NONE).withVariants(variants));

            assertThat(answers.causes().shares().stream()
                            .map(Causes.Share::time)
                            .reduce(Elapsed::plus))
                    .contains(answers.total().time());
            assertThat(answers.causes().variants()).allSatisfy(variant -> {
                double mean = variant.total().meanSeconds();
                assertThat(Math.max(
                                variant.dramUse(mean).orElse(0),
                                variant.mathUse(mean).orElse(0)))
                        .isBetween(0.0, 1.0);
            });
            assertThat(answers.levers())
                    .allSatisfy(lever -> assertThat(answers.shareOf(lever)).isBetween(0.0, 1.0));
        }
    }

    private static VariantAnswer only(String family, String spec, double micros) {
        return answers(family, spec, micros).causes().variants().getFirst();
    }

    private static Answers answers(String family, String spec, double micros) {
        Workload workload = new Planted().clean(family + "/-/1024", 1, micros).workload();
        return Answers.of(workload.withVariants(Map.of(
                new Variant(DeviceKey.unbatched(new Key(family, "-", 1024), 0), spec), workload.total())));
    }
}
