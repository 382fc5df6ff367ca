package io.ttcensus.census.limits;

import io.ttcensus.census.model.OpConfig;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * The least time that one op can take on a chip, with its present config.
 *
 * @param needed its work without padding
 * @param cores how many cores compute
 */
public record OpLimits(OpWork work, OpWork needed, ChipLimits chip, int cores) {
    /** The shares of the two limits that a tuned op reaches. */
    private static final double TUNED_DRAM = 0.9;

    private static final double TUNED_MATH = 0.8;

    /** None for a matmul or convolution whose math is not known, since the DRAM limit alone would mislead. */
    static Optional<OpLimits> of(String family, OpSpec spec) {
        return ChipLimits.of(spec.hardware())
                .flatMap(chip -> OpWork.of(family, spec)
                        .filter(work -> work.mathCycles().isPresent()
                                || !OpKind.of(family).multiplies())
                        .map(work -> new OpLimits(
                                work,
                                OpWork.needed(family, spec).orElse(work),
                                chip,
                                computingCores(family, spec).orElse(chip.cores()))));
    }

    /** With a matmul's weights sharded in DRAM, only the workers of each bank compute, whatever core count is reported. */
    static OptionalInt computingCores(String family, OpSpec spec) {
        return hasWeightsShardedInDram(family, spec)
                ? spec.hardware().board().stream()
                        .mapToInt(board -> board.dramBanks
                                * spec.config().size(OpConfig.WORKERS).orElse(1))
                        .findFirst()
                : spec.cores();
    }

    /** Other configs can read such weights too, and then all their cores compute. */
    public static boolean hasWeightsShardedInDram(String family, OpSpec spec) {
        String config = spec.config().text(OpConfig.PROGRAM_CONFIG);
        return OpKind.of(family) == OpKind.MATMUL
                && spec.inputs().size() >= 2
                && spec.inputs().get(1).memory().equals("DRAM_WIDTH_SHARDED")
                && !spec.config().isOn("global_cb")
                && (config.endsWith("ProgramConfig")
                        ? config.contains("DRAMSharded")
                        : spec.inputs().getFirst().y() <= Tensor.TILE_SIDE);
    }

    public double dramSeconds() {
        return (work.dramBytes() - work.prefetchedBytes()) / chip.dramBytesPerSecond();
    }

    /** The least time under any config: that of its work without padding, on all cores. */
    public double leastSeconds() {
        return Math.max(
                (needed.dramBytes() - needed.prefetchedBytes()) / chip.dramBytesPerSecond(),
                needed.mathCycles().orElse(0) / (Math.max(cores, chip.cores()) * chip.clockHertz()));
    }

    /** The time for which its data, prefetched or not, must occupy DRAM. */
    double leastDramSeconds() {
        return needed.dramBytes() / chip.dramBytesPerSecond();
    }

    public OptionalDouble mathSeconds() {
        return work.mathCycles().stream().map(_ -> mathSecondsOn(cores)).findFirst();
    }

    /** The larger of the DRAM limit and the math limit. */
    public double seconds() {
        return Math.max(dramSeconds(), mathSecondsOn(cores));
    }

    /** The op's time when tuned, on the cores that it has. */
    double tunedSeconds() {
        return tunedSecondsOn(cores);
    }

    /** The op's time when tuned, on all cores. */
    double targetSeconds() {
        return tunedSecondsOn(Math.max(cores, chip.cores()));
    }

    double mathSecondsOn(int count) {
        return work.mathCycles().orElse(0) / (count * chip.clockHertz());
    }

    private double tunedSecondsOn(int count) {
        return Math.max(dramSeconds() / TUNED_DRAM, mathSecondsOn(count) / TUNED_MATH);
    }
}
