package io.ttcensus.census.limits;

import io.ttcensus.census.model.OpSpec;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * The least time that one op can take on a chip.
 *
 * @param cores how many cores compute
 */
public record OpLimits(OpWork work, ChipLimits chip, int cores) {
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
                                work, chip, computingCores(family, spec).orElse(chip.cores()))));
    }

    /** With a matmul's weights sharded in DRAM, one core for each bank computes, whatever core count is reported. */
    static OptionalInt computingCores(String family, OpSpec spec) {
        return hasWeightsShardedInDram(family, spec)
                ? spec.hardware().architecture().stream()
                        .mapToInt(chip -> chip.dramBanks)
                        .findFirst()
                : spec.cores();
    }

    public static boolean hasWeightsShardedInDram(String family, OpSpec spec) {
        return OpKind.of(family) == OpKind.MATMUL
                && spec.inputs().size() >= 2
                && spec.inputs().get(1).memory().equals("DRAM_WIDTH_SHARDED");
    }

    public double dramSeconds() {
        return work.dramBytes() / chip.dramBytesPerSecond();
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
