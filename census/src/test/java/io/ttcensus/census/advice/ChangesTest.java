package io.ttcensus.census.advice;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.compare.Diff;
import io.ttcensus.census.compare.Gate;
import io.ttcensus.census.compare.Price;
import io.ttcensus.census.compare.Run;
import io.ttcensus.census.limits.ChipLimits;
import io.ttcensus.census.limits.MatmulModel;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.Architecture;
import io.ttcensus.census.model.Board;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpConfig;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Placement;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangesTest {
    private static final Key MATMUL = new Key("Matmul", "-", 1);
    private static final String DECODE =
            "in=32x8192:BFLOAT16:TILE:DRAM_INTERLEAVED in=8192x3072:BFLOAT8_B:TILE:DRAM_INTERLEAVED"
                    + " out=32x3072:BFLOAT16:TILE:DRAM_INTERLEAVED cores=96 fidelity=HiFi2 chip=p150";
    private static final String CONFIG = " config.program_config=MatmulMultiCoreReuseMultiCast1DProgramConfig"
            + " config.in0_block_w=2 config.per_core_M=1 config.per_core_N=1 config.mcast_in0=1";

    private static List<Remedy> remedies(Key key, String text, double timesTheModel) {
        OpSpec spec = OpSpec.parse(text).orElseThrow();
        double seconds = timesTheModel * MatmulModel.FITTED.seconds(key, spec).orElseThrow();
        return Remedy.of(VariantAnswer.of(key, spec, Tally.clean(Elapsed.ofSeconds(seconds))));
    }

    private static List<Change> changes(List<Remedy> remedies) {
        return remedies.stream().flatMap(remedy -> remedy.changes().stream()).toList();
    }

    @Test
    void aMatmulThatItsStepsHoldBackGetsAWiderBlockAndKeepsItsFidelity() {
        List<Change> lossless = remedies(MATMUL, DECODE + CONFIG, 1).getFirst().changes();

        assertThat(lossless).isNotEmpty().allSatisfy(change -> {
            assertThat(change.changesOutput()).isFalse();
            assertThat(change.set().size(OpConfig.BLOCK_WIDTH).orElseThrow()).isGreaterThan(2);
            assertThat(change.code().get()).contains("MathFidelity.HiFi2");
        });
    }

    /** The board that the agent finds is in a variant's spec, and not in the text that its source gave. */
    @Test
    void oneDescriptionGetsTheChangesOfTheBoardThatItRanOn() {
        String text = DECODE.replace("p150", "blackhole") + CONFIG;
        OpSpec given = OpSpec.parse(text).orElseThrow();
        for (Board board : List.of(Board.P150, Board.P100A)) {
            OpSpec spec = given.with(given.hardware().on(board), given.observed());
            VariantAnswer alone = VariantAnswer.of(MATMUL, spec, Tally.clean(Elapsed.ofSeconds(1e-3)));
            VariantAnswer placed = new VariantAnswer(
                    MATMUL, text, alone.spec(), "", alone.devices(), alone.total(), alone.explanation());

            assertThat(MatmulChanges.of(placed).orElseThrow().modelSeconds())
                    .isEqualTo(placed.modelSeconds().orElseThrow());
        }
    }

    @Test
    void diffPricesAChangeForTheBoardThatTheAgentFoundAsTheReportDoes() {
        assertThat(priceOfAWiderBlock("blackhole", Set.of(Board.P100A)))
                .isEqualTo(priceOfAWiderBlock("p100a", Set.of()))
                .isNotEqualTo(priceOfAWiderBlock("blackhole", Set.of()));
    }

    private static Price priceOfAWiderBlock(String chip, Set<Board> found) {
        DeviceKey row = DeviceKey.unbatched(MATMUL, 0);
        String narrow = DECODE.replace("p150", chip) + CONFIG;
        Tally tally = Tally.clean(Elapsed.ofSeconds(MatmulModel.FITTED
                .seconds(MATMUL, OpSpec.parse(DECODE + CONFIG).orElseThrow())
                .orElseThrow()));
        Function<String, List<Run>> run =
                spec -> List.of(new Run(Workload.of("w", Clock.KERNEL, Map.of(row, tally), Steps.NONE)
                        .withVariants(Map.of(new Variant(row, spec), tally))
                        .with(new Placement(Map.of(), Set.of(), found))));
        Gate gate = new Gate(BigDecimal.ONE, Elapsed.ZERO, Gate.Scope.BOTH);
        return Diff.of(run.apply(narrow), run.apply(narrow.replace("in0_block_w=2", "in0_block_w=8")), gate, Set.of())
                .rows()
                .getFirst()
                .price()
                .orElseThrow();
    }

    @Test
    void nothingIsPromisedOfAnOpThatTheModelMisses() {
        assertThat(remedies(MATMUL, DECODE + CONFIG, 2)).singleElement().matches(remedy -> !remedy.isModelled());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " config.program_config=default",
                " config.in0_block_w=2",
                CONFIG + " config.fused_activation=GELU"
            })
    void aConfigThatIsNotWhollyKnownIsNeverChanged(String config) {
        assertThat(changes(remedies(MATMUL, DECODE + config, 1)))
                .noneMatch(change -> change.code().get().contains("ProgramConfig"));
    }

    @Test
    void aFusedActivationIsKept() {
        assertThat(changes(
                        remedies(new Key("Matmul", "gelu", 1), DECODE + CONFIG + " config.fused_activation=GELU_1", 1)))
                .isNotEmpty()
                .allMatch(change -> change.code().get().contains("ttnn.UnaryWithParam(ttnn.UnaryOpType.GELU, 1)"));
    }

    @Test
    void everyChangeIsLegalAndSetsOnlyWhatIsNotSoAlready() {
        SplittableRandom random = new SplittableRandom(26);
        int checked = 0;
        for (int round = 0; round < 300; round++) {
            int kind = random.nextInt(4);
            int rows = kind < 2 ? 1 : 10 * random.nextInt(4, 40);
            int inner = 8 * random.nextInt(1, 60);
            int columns = kind == 2 ? random.nextInt(1, 17) : 32 * random.nextInt(1, 20);
            OpSpec spec = OpSpec.parse(made(kind, rows, inner, columns, random)).orElseThrow();
            for (Change change : changes(remedies(MATMUL, spec.toString(), 1))) {
                assertThat(change.set().values().entrySet())
                        .isNotEmpty()
                        .noneMatch(spec.config().values().entrySet()::contains);
                assertThat(change.share()).isBetween(0.1, 1.0);
                String code = change.code().get();
                if (code.contains("ProgramConfig")) {
                    assertLegal(code, spec, rows, inner, columns);
                    checked++;
                }
            }
        }
        assertThat(checked).isGreaterThan(300);
    }

    /** The kinds are DRAM-sharded, by columns, by rows and by blocks. */
    private static String made(int kind, int rows, int inner, int columns, SplittableRandom random) {
        String memory = kind == 0 ? "L1_WIDTH_SHARDED" : "DRAM_INTERLEAVED";
        int coreRows = List.of(1, 1, Math.ceilDiv(rows, 40), rows / 5).get(kind);
        int coreColumns =
                List.of(columns / 32, columns / 32, columns, columns / 8).get(kind);
        return ("in=%1$sx%2$s:BFLOAT16:TILE:%4$s in=%2$sx%3$s:BFLOAT8_B:TILE:%5$s out=%1$sx%3$s:BFLOAT16:TILE:%4$s fidelity=HiFi2 chip=%6$s"
                        + " config.program_config=MatmulMultiCoreReuseMultiCast%7$sProgramConfig config.in0_block_w=1 config.per_core_M=%8$s"
                        + " config.per_core_N=%9$s config.out_block_h=1 config.mcast_in0=%10$s config.fp32_dest_acc_en=%11$s"
                        + " config.compute_with_storage_grid_size=8x5")
                .formatted(
                        32 * rows,
                        32 * inner,
                        32 * columns,
                        memory,
                        kind == 0 ? "DRAM_WIDTH_SHARDED" : memory,
                        random.nextBoolean() ? "n150" : "p150",
                        List.of("DRAMSharded", "1D", "1D", "").get(kind),
                        coreRows,
                        coreColumns,
                        kind == 1 ? 1 : 0,
                        random.nextInt(2));
    }

    private static int number(String code, String before, int otherwise) {
        Matcher found = Pattern.compile(before + "(\\d+)").matcher(code);
        return found.find() ? Integer.parseInt(found.group(1)) : otherwise;
    }

    private static void assertLegal(String code, OpSpec spec, int rows, int inner, int columns) {
        ChipLimits chip = ChipLimits.of(spec.hardware()).orElseThrow();
        int width = number(code, "in0_block_w=", 0);
        int coreRows = number(code, "per_core_M=", 0);
        int coreColumns = number(code, "per_core_N=", 0);
        int height = number(code, "out_block_h=", coreRows);
        int length = number(code, "out_block_w=", coreColumns);
        int weightBytes = code.contains("bfloat4_b") ? 576 : 1088;
        assertThat(inner % width).as(code).isZero();
        if (code.contains("DRAMSharded")) {
            int workers = number(code, "per_dram_bank=", 1);
            assertThat(workers).isBetween(1, chip.architecture() == Architecture.BLACKHOLE ? 3 : 1);
            assertThat(Math.ceilDiv(columns, chip.dramBanks()) % workers)
                    .as(code)
                    .isZero();
            assertThat(number(code, "input_memory = .*\\s*\\(32, ", 32) % (32 * width))
                    .as(code)
                    .isZero();
            length = Math.ceilDiv(columns, chip.dramBanks() * workers);
            weightBytes = weightBytes * 3 / 2;
        } else {
            int x = number(code, "grid_size=\\(", 0);
            int y = number(code, "grid_size=\\(\\d+, ", 0);
            int down = Math.ceilDiv(rows, coreRows);
            int across = Math.ceilDiv(columns, coreColumns);
            int subHeight = number(code, "subblock_h=", 0);
            int subLength = number(code, "subblock_w=", 0);
            assertThat(List.of(coreRows % height, coreColumns % length, height % subHeight, length % subLength))
                    .as(code)
                    .containsOnly(0);
            assertThat(subHeight * subLength).isLessThanOrEqualTo(spec.config().isOn("fp32_dest_acc_en") ? 4 : 8);
            assertThat(x * y).as(code).isBetween(down * across, chip.cores());
            assertThat(
                            code.contains("1D")
                                    ? (code.contains("mcast_in0=True") ? down : across) == 1
                                    : down <= y && across <= x)
                    .as(code)
                    .isTrue();
        }
        assertThat(2L * width * (height * 2048L + (long) length * weightBytes) + 2048L * height * length + 111_488)
                .as(code)
                .isLessThanOrEqualTo(chip.architecture().l1BytesPerCore);
    }
}
