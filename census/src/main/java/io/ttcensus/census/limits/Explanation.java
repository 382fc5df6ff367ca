package io.ttcensus.census.limits;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Tensor;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Why one op takes its time, and what removing that cause would save.
 *
 * @param limits none where its shape is unreliable
 */
record Explanation(Cause cause, Optional<OpLimits> limits, double savingSeconds) {
    static final Explanation NONE = new Explanation(Cause.UNEXPLAINED, Optional.empty(), 0);

    /** An op that uses at least this share of a limit is bound by it. */
    private static final double BOUND = 0.65;

    private static final int FEW_CORES_ONE_IN = 4;
    private static final int MANY_ROWS = 1024;
    private static final int NARROW_ROW_BYTES = 64;

    /** The first cause that applies to these ops' mean time. A collective's saving depends on the other chips, and is priced in {@code advice}. */
    static Explanation of(Key key, OpSpec spec, Tally total) {
        if (total.ops() == 0) { // Ops without a time have their limits, and no cause.
            return new Explanation(Cause.UNEXPLAINED, OpLimits.of(key.family(), spec), 0);
        }
        double seconds = total.meanSeconds();
        OpKind kind = OpKind.of(key.family());
        if (kind == OpKind.COLLECTIVE || kind == OpKind.SIZED_AT_RUN_TIME) {
            return new Explanation(
                    kind == OpKind.COLLECTIVE ? Cause.COLLECTIVE : Cause.UNEXPLAINED, Optional.empty(), 0);
        }
        Optional<OpLimits> limits = OpLimits.of(key.family(), spec);
        if (contradictsSpec(spec, limits)
                || limits.filter(known -> seconds < known.seconds()).isPresent()) {
            return new Explanation(Cause.SHAPE_UNRELIABLE, Optional.empty(), 0);
        }
        return limits.map(known -> against(known, key, spec, seconds))
                .orElse(kind == OpKind.MOVEMENT ? new Explanation(Cause.MOVEMENT, limits, seconds) : NONE);
    }

    /** Whether the times of a profile's single ops show that they cannot all have this spec. */
    static boolean contradictsSpec(OpSpec spec, Optional<OpLimits> limits) {
        return spec.observed().scattered()
                || limits.filter(known ->
                                spec.observed().fastestNanos().orElse(Double.MAX_VALUE) / 1e9 < known.seconds())
                        .isPresent();
    }

    private static Explanation against(OpLimits limits, Key key, OpSpec spec, double seconds) {
        OpKind kind = OpKind.of(key.family());
        boolean dramBound = limits.dramSeconds() >= BOUND * seconds;
        double usableCores = usableCores(key, spec, limits.chip());
        int cores = spec.cores().orElse(Integer.MAX_VALUE);
        Cause cause;
        double after = limits.targetSeconds();
        if (!dramBound
                && (double) FEW_CORES_ONE_IN * cores <= usableCores
                && !OpLimits.hasWeightsShardedInDram(key.family(), spec)) {
            cause = Cause.FEW_CORES;
            after = Math.max(after, seconds * cores / usableCores);
        } else if (Stream.concat(
                        spec.inputs().stream().limit(1), spec.outputs().stream().limit(1))
                .anyMatch(Explanation::hasNarrowRows)) {
            cause = Cause.NARROW_ROWS;
        } else if (kind.multiplies() && limits.seconds() >= BOUND * seconds) {
            cause = Cause.AT_LIMIT;
            after = seconds
                    * Precision.timeRatio(
                            key.family(), spec, Precision.withLowerFidelity(Precision.withNarrowerWeights(spec)));
        } else if (kind.multiplies()) {
            cause = Cause.BELOW_LIMIT;
        } else if (kind == OpKind.MOVEMENT) {
            cause = Cause.MOVEMENT;
            after = 0;
        } else {
            cause = dramBound ? Cause.DRAM_BOUND : Cause.UNEXPLAINED;
            after = dramBound ? seconds - limits.dramSeconds() : seconds;
        }
        return new Explanation(cause, Optional.of(limits), Math.max(0, seconds - after));
    }

    /** Each core needs at least one tile. A matmul divides its output tiles among cores, and not its inner dimension. */
    private static double usableCores(Key key, OpSpec spec, ChipLimits chip) {
        return Math.min(
                chip.cores(),
                OpKind.of(key.family()).multiplies() ? spec.outputs().getFirst().tiles() : (double) key.tiles());
    }

    private static boolean hasNarrowRows(Tensor tensor) {
        return tensor.isRowMajor()
                && !tensor.isSharded()
                && tensor.rows() >= MANY_ROWS
                && tensor.rowBytes() < NARROW_ROW_BYTES;
    }
}
