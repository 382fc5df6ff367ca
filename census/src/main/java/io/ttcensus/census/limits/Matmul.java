package io.ttcensus.census.limits;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a matmul computes and where its tensors lie, whatever its config. Sizes are in tiles.
 *
 * @param rows of one batch
 * @param passes that a tile product takes at its fidelity, from 1 to 4
 * @param hasCostlyActivation a fused one other than ReLU, which is free
 */
public record Matmul(
        ChipLimits chip,
        long batch,
        boolean hasBatchedWeights,
        int rows,
        int inner,
        int columns,
        Operand input,
        Operand weights,
        Operand output,
        int passes,
        boolean accumulatesInFp32,
        boolean hasCostlyActivation) {
    private static final long MAX_SIDE = 1 << 28;
    private static final long MAX_BATCH = 1 << 20;

    /** {@code memory} is as in {@link Tensor}. */
    public record Operand(double tileBytes, String memory) {
        public static Operand of(Tensor tensor) {
            return new Operand(
                    tensor.withShape(1, Tensor.TILE_SIDE, Tensor.TILE_SIDE).bytes(), tensor.memory());
        }

        public boolean isInDram() {
            return memory.startsWith("DRAM");
        }

        public boolean isSharded() {
            return memory.endsWith("SHARDED");
        }
    }

    /** None for any op but ttnn's plain matmul, for one with prefetched weights, and where its spec lacks something. */
    public static Optional<Matmul> of(Key key, OpSpec spec) {
        int passes = Precision.passes(spec.fidelity());
        if (!key.family().equals("Matmul")
                || spec.inputs().size() < 2
                || spec.outputs().size() != 1
                || passes == 0
                || spec.transposed()
                || spec.config().isOn("global_cb")
                || spec.config().isOn("gather_in0")) {
            return Optional.empty();
        }
        Tensor input = spec.inputs().get(0);
        Tensor weights = spec.inputs().get(1);
        Tensor output = spec.outputs().getFirst();
        boolean usable = Stream.of(input, weights, output)
                .allMatch(tensor -> tensor.isKnown()
                        && !tensor.isRowMajor()
                        && tensor.tiles() > 0
                        && Math.max(tensor.y(), tensor.x()) < MAX_SIDE
                        && (double) tensor.w() * (double) tensor.z() < MAX_BATCH
                        && tensor.rows() < MAX_SIDE);
        String activation = spec.config().text("fused_activation");
        return ChipLimits.of(spec.hardware())
                .filter(_ -> usable)
                .map(chip -> new Matmul(
                        chip,
                        Math.max(input.batch(), weights.batch()),
                        weights.batch() > 1,
                        tiles(input.y()),
                        tiles(input.x()),
                        tiles(output.x()),
                        Operand.of(input),
                        Operand.of(weights),
                        Operand.of(output),
                        passes,
                        spec.config().isOn("fp32_dest_acc_en"),
                        !activation.isEmpty() && !activation.equals("RELU")));
    }

    private static int tiles(long side) {
        return (int) Math.ceilDiv(side, Tensor.TILE_SIDE);
    }

    public Matmul with(Operand otherInput, Operand otherWeights, Operand otherOutput, int otherPasses) {
        return new Matmul(
                chip,
                batch,
                hasBatchedWeights,
                rows,
                inner,
                columns,
                otherInput,
                otherWeights,
                otherOutput,
                otherPasses,
                accumulatesInFp32,
                hasCostlyActivation);
    }

    /** As if all its batches were rows of one. */
    public Matmul withOneBatch() {
        return new Matmul(
                chip,
                1,
                false,
                rows,
                inner,
                columns,
                input,
                weights,
                output,
                passes,
                accumulatesInFp32,
                hasCostlyActivation);
    }

    /** The rows that the cores share at once: those of all batches if they are fused. */
    public int rowsAtOnce(boolean fusesBatch) {
        return fusesBatch && !hasBatchedWeights ? (int) batch * rows : rows;
    }
}
