package io.ttcensus.census.limits;

import io.ttcensus.census.model.OpConfig;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The least DRAM traffic and math of an op, from its shapes or from what it declares.
 *
 * @param dramBytes what is read from DRAM and written to it
 * @param prefetchedBytes the part of that which a prefetcher reads before the op starts
 * @param mathCycles on one core, and only where its tile products and fidelity are known
 */
public record OpWork(double dramBytes, double prefetchedBytes, OptionalDouble mathCycles) {
    /** For one product of two tiles at LoFi. Each higher fidelity takes one more such pass. */
    static final int CYCLES_PER_PASS = 16;

    private static final double FLOPS_PER_PRODUCT = 65_536;
    private static final Pattern LISTS_OUTPUT_AS_INPUT =
            Pattern.compile("Move|Copy|SliceWrite|ToInterleavedPartial|Binary|Unary");
    private static final Pattern READS_A_PART = Pattern.compile("Slice$|ToShardedPartial|Embedding|GridSample|^Gather");
    private static final Pattern WRITES_A_PART = Pattern.compile("SliceWrite|ToInterleavedPartial");

    /** None where the shapes do not determine the work, or a tensor is missing or of an unknown type. */
    static Optional<OpWork> of(String family, OpSpec spec) {
        return of(family, spec, _ -> 1);
    }

    /** The same without its tensors' padding. */
    static Optional<OpWork> needed(String family, OpSpec spec) {
        return of(family, spec, Tensor::neededShare);
    }

    private static Optional<OpWork> of(String family, OpSpec spec, ToDoubleFunction<Tensor> share) {
        OpKind kind = OpKind.of(family);
        Optional<OpWork> declared = kind == OpKind.OTHER ? declared(spec) : Optional.empty();
        boolean complete = kind.multiplies()
                ? spec.inputs().size() >= 2 && !spec.outputs().isEmpty()
                : spec.tensors().findAny().isPresent();
        if (declared.isPresent()
                || kind == OpKind.COLLECTIVE
                || kind == OpKind.SIZED_AT_RUN_TIME
                || kind == OpKind.SPARSE_MATMUL
                || !complete
                || !spec.tensors().allMatch(Tensor::isKnown)) {
            return declared;
        }
        double prefetched = kind == OpKind.MATMUL && spec.config().isOn("global_cb")
                ? inDram(spec.inputs().subList(1, 2), Double.MAX_VALUE, share)
                : 0;
        OptionalDouble products = kind.multiplies()
                ? OptionalDouble.of(products(kind, spec, share))
                : kind == OpKind.ATTENTION ? attentionProducts(spec, share) : OptionalDouble.empty();
        return Optional.of(new OpWork(dramBytes(family, spec, share), prefetched, cycles(products, spec.fidelity())));
    }

    /** A custom kernel may state its own work. */
    private static Optional<OpWork> declared(OpSpec spec) {
        OpConfig config = spec.config();
        OptionalLong read = config.number("declared_dram_bytes_read");
        OptionalLong written = config.number("declared_dram_bytes_written");
        OptionalLong flops = config.number("declared_flops");
        if (read.isEmpty() && written.isEmpty() && flops.isEmpty()) {
            return Optional.empty();
        }
        String fidelity = OpSpec.fidelityNamed(config.text("declared_math_fidelity"));
        return Optional.of(new OpWork(
                (double) read.orElse(0) + (double) written.orElse(0),
                0,
                cycles(
                        flops.stream()
                                .filter(count -> count > 0)
                                .mapToDouble(count -> count / FLOPS_PER_PRODUCT)
                                .findFirst(),
                        fidelity.isEmpty() ? spec.fidelity() : fidelity)));
    }

    private static double dramBytes(String family, OpSpec spec, ToDoubleFunction<Tensor> share) {
        List<Tensor> inputs = spec.inputs();
        List<Tensor> outputs = spec.outputs();
        int operands = family.contains("Binary") ? 2 : 1;
        if (inputs.size() > operands
                && outputs.contains(inputs.getLast())
                && LISTS_OUTPUT_AS_INPUT.matcher(family).find()) {
            inputs = inputs.subList(0, inputs.size() - 1);
        }
        double mostRead = !outputs.isEmpty() && READS_A_PART.matcher(family).find()
                ? outputs.getFirst().bytes()
                : Double.MAX_VALUE;
        double mostWritten = !inputs.isEmpty() && WRITES_A_PART.matcher(family).find()
                ? inputs.getFirst().bytes()
                : Double.MAX_VALUE;
        return inDram(inputs, mostRead, share) + inDram(outputs, mostWritten, share);
    }

    private static double inDram(List<Tensor> tensors, double mostOfEach, ToDoubleFunction<Tensor> share) {
        return tensors.stream()
                .filter(Tensor::isInDram)
                .mapToDouble(tensor -> Math.min(tensor.bytes() * share.applyAsDouble(tensor), mostOfEach))
                .sum();
    }

    private static double products(OpKind kind, OpSpec spec, ToDoubleFunction<Tensor> share) {
        Tensor first = spec.inputs().getFirst();
        long inner = kind == OpKind.CONVOLUTION ? spec.inputs().get(1).y() : spec.transposed() ? first.y() : first.x();
        return spec.outputs().stream()
                        .mapToDouble(tensor -> tensor.tiles() * share.applyAsDouble(tensor))
                        .sum()
                * (double) Math.ceilDiv(inner, Tensor.TILE_SIDE);
    }

    /** Two matmuls for each head, of which a causal mask leaves half. It is taken as causal unless it says otherwise. */
    private static OptionalDouble attentionProducts(OpSpec spec, ToDoubleFunction<Tensor> share) {
        OpConfig config = spec.config();
        if (spec.inputs().size() < 2
                || spec.outputs().isEmpty()
                || spec.inputs().get(0).w() != spec.inputs().get(1).w()
                || config.has("sliding_window_size")
                || config.has("chunk_start_idx")
                || spec.inputs().stream().anyMatch(Tensor::isRowMajor)) {
            // With a window or a paged cache, it attends to only a part of its keys.
            return OptionalDouble.empty();
        }
        double tiles = Stream.of(spec.inputs().getFirst(), spec.outputs().getFirst())
                .mapToDouble(tensor -> tensor.tiles() * share.applyAsDouble(tensor))
                .sum();
        double products = tiles * (double) Math.ceilDiv(spec.inputs().get(1).y(), Tensor.TILE_SIDE);
        return OptionalDouble.of(config.text("is_causal").equals("0") ? products : products / 2);
    }

    private static OptionalDouble cycles(OptionalDouble products, String fidelity) {
        int passes = Precision.passes(fidelity);
        return products.stream()
                .filter(_ -> passes > 0)
                .map(count -> count * passes * CYCLES_PER_PASS)
                .findFirst();
    }
}
