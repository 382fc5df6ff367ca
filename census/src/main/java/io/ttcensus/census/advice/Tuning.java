package io.ttcensus.census.advice;

import io.ttcensus.census.limits.ChipLimits;
import io.ttcensus.census.limits.Explanation;
import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.limits.OpLimits;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.OpConfig;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What to try on an op that has no modelled change. Nothing is suggested that its spec shows to be so already. */
final class Tuning {
    private static final int GOOD_CHUNK = 256;
    private static final int GOOD_WIDTH = 8;
    /** A grid that uses this share of the chip has little to gain from the rest. */
    private static final double NEARLY_ALL_CORES = 0.7;

    private Tuning() {}

    static String moreCores(VariantAnswer variant) {
        String family = variant.key().family();
        OpSpec spec = variant.spec().orElseThrow();
        boolean isSharded = spec.inputs().stream().limit(1).anyMatch(Tensor::isSharded);
        OpKind kind = OpKind.of(family);
        if (kind == OpKind.SPARSE_MATMUL) {
            long tiles = Math.ceilDiv(spec.outputs().getFirst().x(), Tensor.TILE_SIDE);
            String grid = "in its program_config, set the whole compute_with_storage_grid_size and per_core_N="
                    + Math.ceilDiv(
                            tiles, ChipLimits.of(spec.hardware()).orElseThrow().cores());
            return String.join(
                    "; ", Stream.concat(Stream.of(grid), sparse(spec).stream()).toList());
        }
        if (kind == OpKind.MATMUL || kind == OpKind.ATTENTION) {
            return "pass a program_config with a larger compute_with_storage_grid_size, and less work for each core";
        }
        if (family.toLowerCase(Locale.ROOT).contains("tilize") && !isSharded) {
            return spec.config().isOn("use_multicore") || spec.cores().orElse(1) > 1
                    ? "give it a sharded input"
                    : "pass use_multicore=True, or give it a sharded input";
        }
        if (family.contains("LayerNorm") && !isSharded) {
            return "shard its input by width, and pass program_config=ttnn.LayerNormShardedMultiCoreProgramConfig";
        }
        return "shard its input over more of them, with a memory_config from ttnn.create_sharded_memory_config";
    }

    /** For an op that is well below its limit. */
    static List<String> thingsToTry(VariantAnswer variant) {
        OpSpec spec = variant.spec().orElseThrow();
        return switch (OpKind.of(variant.key().family())) {
            case SPARSE_MATMUL -> sparse(spec);
            case ATTENTION -> attention(spec);
            case CONVOLUTION -> convolution(spec.config());
            case MATMUL -> matmul(variant, spec);
            default -> List.of();
        };
    }

    /** A wider subblock has hung one sparse matmul and corrupted another's output. */
    private static List<String> sparse(OpSpec spec) {
        return spec.config().size(OpConfig.BLOCK_WIDTH).orElse(Explanation.SPARSE_WIDTH) < Explanation.SPARSE_WIDTH
                ? List.of("raise in0_block_w to " + Explanation.SPARSE_WIDTH + ", and do not widen its subblock")
                : List.of();
    }

    private static List<String> attention(OpSpec spec) {
        long size =
                Math.min(GOOD_CHUNK, Long.highestOneBit(spec.inputs().getFirst().y()));
        String chunks = Stream.of("q_chunk_size", "k_chunk_size")
                .filter(name -> spec.config().size(name).orElse(Tensor.TILE_SIDE) < size)
                .map(name -> name + "=" + size)
                .collect(Collectors.joining(" and "));
        return chunks.isEmpty()
                ? List.of()
                : List.of("pass program_config=ttnn.SDPAProgramConfig with " + chunks
                        + ", or half of that if L1 overflows");
    }

    private static List<String> convolution(OpConfig config) {
        return Stream.concat(
                        Stream.of("in its conv_config, raise act_block_h_override or try another shard_layout"),
                        Stream.of("enable_act_double_buffer", "enable_weights_double_buffer")
                                .filter(name -> !config.isOn(name))
                                .map(name -> "set " + name))
                .toList();
    }

    private static List<String> matmul(VariantAnswer variant, OpSpec spec) {
        OpConfig config = spec.config();
        Tensor input = spec.inputs().getFirst();
        long inner = Math.ceilDiv(input.x(), Tensor.TILE_SIDE);
        List<String> things = new ArrayList<>();
        if (config.isOn("global_cb")) {
            return things;
        }
        if (variant.key().family().contains("Minimal")) {
            things.add("try other block sizes in config=ttnn.MinimalMatmulConfig");
        } else if (!config.has(OpConfig.BLOCK_WIDTH)) {
            things.add(
                    "state a program_config if it has none, with an in0_block_w of up to 8. Once a profile shows its config, the report can price others");
        } else if (config.size(OpConfig.BLOCK_WIDTH).orElse(1) < Math.min(GOOD_WIDTH, inner)) {
            things.add("raise in0_block_w" + (input.isSharded() ? ", which must divide the input's shard" : ""));
        }
        OpLimits limits = variant.limits().orElseThrow();
        double usable =
                Math.min(limits.chip().cores(), spec.outputs().getFirst().tiles());
        if (limits.cores() < NEARLY_ALL_CORES * usable
                && !OpLimits.hasWeightsShardedInDram(variant.key().family(), spec)) {
            things.addFirst("use more than its " + Units.count(limits.cores(), "core"));
        }
        if (input.isInDram()
                && input.y() > Tensor.TILE_SIDE
                && input.bytes() < Advice.L1_BYTES_PER_CORE * limits.chip().cores() / 2) {
            things.addFirst("put its input in L1");
        }
        return things;
    }
}
