package io.ttcensus.census.advice;

import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.limits.OpLimits;
import io.ttcensus.census.limits.Precision;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What to change to remove a cause, in ttnn's own terms. */
final class Advice {
    /** Of a core's 1.5 MB, about this much is left for tensors. */
    private static final double L1_BYTES_PER_CORE = 1e6;

    /** Formats the saving if each variant's time fell by the given share. It is empty where that saves nothing. */
    interface Price extends Function<Function<VariantAnswer, OptionalDouble>, Optional<String>> {}

    private Advice() {}

    /** The {@code variants} are of one family, the largest saving first. */
    static String of(Cause cause, List<VariantAnswer> variants, Price price) {
        VariantAnswer first = variants.getFirst();
        String family = first.key().family();
        return switch (cause) {
            case FEW_CORES -> "Spread " + family + " over more cores: " + moreCores(family) + ".";
            case NARROW_ROWS ->
                "Widen the rows of " + family
                        + ", since each row is a separate transfer: arrange the tensor so that its last dimension has 64 bytes or more, keep it in ttnn.TILE_LAYOUT, or give it a height-sharded memory_config.";
            case AT_LIMIT ->
                family + " is near the chip's limit, so only less work helps: " + lessPrecision(variants, price);
            case BELOW_LIMIT -> "Tune " + family + ": " + tuning(first) + ".";
            case MOVEMENT ->
                "Remove " + family + ", which only moves data: " + removal(family) + "."
                        + price.apply(VariantAnswer::tuningShare)
                                .map(saving -> " If it must stay, tuning it saves at most " + saving + ".")
                                .orElse("");
            case DRAM_BOUND ->
                "Keep the tensors of " + family
                        + " in L1: pass memory_config=ttnn.L1_MEMORY_CONFIG, or a sharded one, to it and to the op before it."
                        + ifTooLargeForL1(first.limits().orElseThrow());
            case COLLECTIVE, SHAPE_UNRELIABLE, UNEXPLAINED ->
                throw new IllegalArgumentException(cause + " has no saving of its own");
        };
    }

    private static String moreCores(String family) {
        if (family.toLowerCase(Locale.ROOT).contains("tilize")) {
            return "pass use_multicore=True, or give it a sharded input";
        }
        if (family.contains("LayerNorm")) {
            return "shard its input by width, and pass program_config=ttnn.LayerNormShardedMultiCoreProgramConfig";
        }
        return OpKind.of(family) == OpKind.MATMUL
                ? "pass a larger core_grid, or a program_config with a larger compute_with_storage_grid_size"
                : "shard its input over more of them, with a memory_config from ttnn.create_sharded_memory_config";
    }

    private static String lessPrecision(List<VariantAnswer> variants, Price price) {
        List<OpSpec> specs =
                variants.stream().flatMap(each -> each.spec().stream()).toList();
        Optional<String> both = price.apply(each -> OptionalDouble.of(each.savingShare()));
        Optional<String> weights = price.apply(VariantAnswer::weightsShare);
        Optional<String> fidelity = price.apply(VariantAnswer::fidelityShare);
        List<String> changes = new ArrayList<>();
        newValues(
                        specs,
                        Precision::withNarrowerWeights,
                        spec -> "ttnn." + spec.inputs().get(1).type().toLowerCase(Locale.ROOT))
                .filter(_ -> weights.isPresent() || !fidelity.equals(both))
                .ifPresent(types -> changes.add("weights in dtype=" + types + alone(weights, both)));
        newValues(specs, Precision::withLowerFidelity, OpSpec::fidelity)
                .filter(_ -> fidelity.isPresent() || !weights.equals(both))
                .ifPresent(levels -> changes.add(
                        "math_fidelity=" + levels + " in its compute_kernel_config" + alone(fidelity, both)));
        return String.join(" and ", changes) + (changes.size() > 1 ? ". Both change" : ". That changes")
                + " the model's output.";
    }

    private static String alone(Optional<String> saving, Optional<String> together) {
        return saving.equals(together) ? "" : " (alone it saves " + saving.orElse("nothing") + ")";
    }

    /** The distinct new values, for the specs that {@code change} alters. */
    private static Optional<String> newValues(
            List<OpSpec> specs, UnaryOperator<OpSpec> change, Function<OpSpec, String> value) {
        return specs.stream()
                .filter(spec -> !change.apply(spec).equals(spec))
                .map(change)
                .map(value)
                .distinct()
                .reduce((one, other) -> one + " or " + other);
    }

    private static String tuning(VariantAnswer variant) {
        String family = variant.key().family();
        OpSpec spec = variant.spec().orElseThrow();
        Tensor input = spec.inputs().getFirst();
        if (OpKind.of(family) == OpKind.CONVOLUTION) {
            return "in its conv_config, raise act_block_h_override, set enable_act_double_buffer and enable_weights_double_buffer, and try another shard_layout";
        }
        if (OpLimits.hasWeightsShardedInDram(family, spec)) {
            return "raise in0_block_w in its program_config, which may need the input sharded over fewer cores";
        }
        if (input.rows() <= Tensor.TILE_SIDE && spec.inputs().get(1).isInDram()) {
            return "with so few rows its time is in reading the weights, so shard them by width in DRAM and call ttnn.linear with program_config=ttnn.MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig";
        }
        return (family.contains("Minimal")
                        ? "pass config=ttnn.MinimalMatmulConfig with larger blocks and subblocks, on the whole grid"
                        : "pass a program_config on the whole grid, with a larger in0_block_w and out_subblock_h × out_subblock_w")
                + (input.isInDram() ? ", and put its input in L1 if it fits" : "");
    }

    private static String removal(String family) {
        if (family.matches(".*(Transpose|Permute).*")) {
            return "keep the dimensions in the order that the next op needs, or use a matmul's transpose_a or transpose_b";
        }
        if (family.matches("(?i).*(tilize|typecast).*")) {
            return "keep the tensor in one layout and dtype, by passing them to the op that makes it";
        }
        if (family.matches("(?i).*(shard|move|copy|clone).*")) {
            return "pass the memory_config that the next op needs to the op that makes the tensor";
        }
        return family.contains("Reshape")
                ? "a reshape that keeps the last dimension, and whole tiles, is a view and costs nothing"
                : "have the op before it write the shape and memory_config that the op after it needs";
    }

    private static String ifTooLargeForL1(OpLimits limits) {
        double bytes = limits.work().dramBytes();
        return bytes > L1_BYTES_PER_CORE * limits.chip().cores()
                ? " At " + Units.number(bytes / 1e6)
                        + " MB they fit only in parts, so split them or fuse the op with its neighbour."
                : "";
    }
}
