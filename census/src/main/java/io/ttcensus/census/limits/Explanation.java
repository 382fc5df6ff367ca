package io.ttcensus.census.limits;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpConfig;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Tensor;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Why one op takes its time, and the most that removing that cause would save.
 *
 * @param limits none where its shape is unreliable
 */
public record Explanation(Cause cause, Optional<OpLimits> limits, double savingSeconds) {
    static final Explanation NONE = new Explanation(Cause.UNEXPLAINED, Optional.empty(), 0);

    /** An op that uses at least this share of a limit is bound by it. */
    private static final double BOUND = 0.65;

    private static final int FEW_CORES_ONE_IN = 4;
    private static final double MAX_NEEDED_SHARE = 0.5;
    /** A sparse matmul gained nothing from wider blocks than this. */
    public static final int SPARSE_WIDTH = 4;

    private static final int MANY_ROWS = 1024;
    private static final int NARROW_ROW_BYTES = 64;
    private static final Pattern LAYOUT_IS_FIXED = Pattern.compile("Heads|Rotary");

    /** The first cause that applies to these ops' mean time. A collective's saving depends on the other chips, and is priced in {@code advice}. */
    static Explanation of(Key key, OpSpec spec, Tally total) {
        if (total.ops() == 0) { // Ops without a time have their limits, and no cause.
            return new Explanation(Cause.UNEXPLAINED, OpLimits.of(key.family(), spec), 0);
        }
        double seconds = total.meanSeconds();
        OpKind kind = OpKind.of(key.family());
        if (kind == OpKind.COLLECTIVE) {
            return new Explanation(Cause.COLLECTIVE, Optional.empty(), 0);
        }
        if (kind == OpKind.SPARSE_MATMUL || kind == OpKind.SIZED_AT_RUN_TIME) {
            return kind == OpKind.SPARSE_MATMUL ? ofSparse(key, spec, seconds) : NONE;
        }
        Optional<OpLimits> limits = OpLimits.of(key.family(), spec);
        if (contradictsSpec(spec, limits)
                || limits.filter(known -> seconds < known.seconds()).isPresent()) {
            return new Explanation(Cause.SHAPE_UNRELIABLE, Optional.empty(), 0);
        }
        return limits.map(known -> against(known, key, spec, seconds))
                .orElse(
                        kind.movesData()
                                ? new Explanation(Cause.MOVEMENT, limits, kind == OpKind.MOVEMENT ? seconds : 0)
                                : NONE);
    }

    /** Its work is not known, but its time falls with more cores and with fewer steps. */
    private static Explanation ofSparse(Key key, OpSpec spec, double seconds) {
        double cores = spec.cores().orElse(Integer.MAX_VALUE);
        double usable = ChipLimits.of(spec.hardware())
                .filter(_ -> !spec.outputs().isEmpty())
                .map(chip -> usableCores(key, spec, chip))
                .orElse(0.0);
        double width = spec.config().size(OpConfig.BLOCK_WIDTH).orElse(SPARSE_WIDTH);
        if (2 * cores <= usable) {
            return new Explanation(Cause.FEW_CORES, Optional.empty(), seconds * (1 - cores / usable));
        }
        return width < SPARSE_WIDTH
                ? new Explanation(Cause.BELOW_LIMIT, Optional.empty(), seconds * (1 - width / SPARSE_WIDTH))
                : NONE;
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
        double neededShare = neededShare(key, spec);
        int cores = spec.cores().orElse(Integer.MAX_VALUE);
        Cause cause;
        double after = limits.targetSeconds();
        if (neededShare <= MAX_NEEDED_SHARE) {
            cause = Cause.PADDING;
            after = Math.max(seconds * neededShare, limits.leastSeconds());
        } else if (!dramBound && (double) FEW_CORES_ONE_IN * cores <= usableCores && canUseMoreCores(key, spec)) {
            cause = Cause.FEW_CORES;
            after = Math.max(after, seconds * cores / usableCores);
        } else if (ends(spec).anyMatch(Explanation::hasNarrowRows)) {
            cause = Cause.NARROW_ROWS;
        } else if (limits.mathSeconds().isPresent() && !(dramBound && kind == OpKind.OTHER)) {
            return ofProduct(limits, key, spec, seconds);
        } else if (kind.movesData()) {
            cause = Cause.MOVEMENT;
            after = afterMovement(limits, kind, seconds);
        } else {
            cause = dramBound ? Cause.DRAM_BOUND : Cause.UNEXPLAINED;
            after = dramBound ? seconds - limits.dramSeconds() : seconds;
        }
        return new Explanation(cause, Optional.of(limits), Math.max(0, seconds - after));
    }

    private static Explanation ofProduct(OpLimits limits, Key key, OpSpec spec, double seconds) {
        if (limits.seconds() < BOUND * seconds) {
            return new Explanation(
                    Cause.BELOW_LIMIT, Optional.of(limits), Math.max(0, seconds - limits.targetSeconds()));
        }
        double ratio = OpKind.of(key.family()).multiplies()
                ? Precision.timeRatio(
                        key.family(), spec, Precision.withLowerFidelity(Precision.withNarrowerWeights(spec)))
                : 1;
        return new Explanation(Cause.AT_LIMIT, Optional.of(limits), seconds * (1 - ratio));
    }

    /** An op that the model needs can only be spared its trips to DRAM. */
    private static double afterMovement(OpLimits limits, OpKind kind, double seconds) {
        if (kind == OpKind.MOVEMENT) {
            return 0;
        }
        return limits.dramSeconds() > 0 ? limits.targetSeconds() : seconds;
    }

    /** The share that would remain without padding. Heads are padded because attention's ops demand that layout. */
    private static double neededShare(Key key, OpSpec spec) {
        OpKind kind = OpKind.of(key.family());
        if (LAYOUT_IS_FIXED.matcher(key.family()).find() || kind == OpKind.ATTENTION || kind == OpKind.CONVOLUTION) {
            return 1;
        }
        // Each batch has its own weights, so their rows cannot be packed together.
        boolean keepsRows = kind == OpKind.MATMUL && spec.inputs().get(1).batch() > 1;
        return ends(spec)
                .map(tensor -> keepsRows ? tensor.withLogical(tensor.y(), tensor.logicalX()) : tensor)
                .mapToDouble(Tensor::neededShare)
                .max()
                .orElse(1);
    }

    private static Stream<Tensor> ends(OpSpec spec) {
        return Stream.concat(
                spec.inputs().stream().limit(1), spec.outputs().stream().limit(1));
    }

    private static boolean canUseMoreCores(Key key, OpSpec spec) {
        return !OpLimits.hasWeightsShardedInDram(key.family(), spec)
                && !spec.config().isOn("global_cb")
                && !LAYOUT_IS_FIXED.matcher(key.family()).find();
    }

    /** Each core needs at least one tile. A matmul divides its output tiles among cores, and not its inner dimension. */
    private static double usableCores(Key key, OpSpec spec, ChipLimits chip) {
        OpKind kind = OpKind.of(key.family());
        if (kind == OpKind.SPARSE_MATMUL) {
            return Math.min(chip.cores(), Math.ceilDiv(spec.outputs().getFirst().x(), Tensor.TILE_SIDE));
        }
        return Math.min(
                chip.cores(), kind.multiplies() ? spec.outputs().getFirst().tiles() : (double) key.tiles());
    }

    private static boolean hasNarrowRows(Tensor tensor) {
        return tensor.isRowMajor()
                && !tensor.isSharded()
                && tensor.rows() >= MANY_ROWS
                && tensor.rowBytes() < NARROW_ROW_BYTES;
    }
}
