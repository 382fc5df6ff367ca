package io.ttcensus.census.limits;

import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The least DRAM traffic and math that an op needs, worked out from its shapes.
 *
 * @param dramBytes what it reads from DRAM and writes to it
 * @param mathCycles on one core, and only for a matmul or a convolution whose fidelity is known
 */
public record OpWork(double dramBytes, OptionalDouble mathCycles) {
    /** For one product of two tiles at LoFi. Each higher fidelity takes one more such pass. */
    private static final int CYCLES_PER_PASS = 16;

    private static final Pattern LISTS_OUTPUT_AS_INPUT =
            Pattern.compile("Move|Copy|SliceWrite|ToInterleavedPartial|Binary|Unary");
    private static final Pattern READS_A_PART = Pattern.compile("Slice$|ToShardedPartial|Embedding|GridSample|^Gather");
    private static final Pattern WRITES_A_PART = Pattern.compile("SliceWrite|ToInterleavedPartial");

    /** None where the shapes do not determine the work, or a tensor is missing or of an unknown type. */
    static Optional<OpWork> of(String family, OpSpec spec) {
        OpKind kind = OpKind.of(family);
        List<Tensor> all =
                Stream.concat(spec.inputs().stream(), spec.outputs().stream()).toList();
        boolean complete =
                kind.multiplies() ? spec.inputs().size() >= 2 && !spec.outputs().isEmpty() : !all.isEmpty();
        if (kind == OpKind.COLLECTIVE
                || kind == OpKind.SIZED_AT_RUN_TIME
                || !complete
                || !all.stream().allMatch(Tensor::isKnown)) {
            return Optional.empty();
        }
        return Optional.of(new OpWork(
                dramBytes(family, spec), kind.multiplies() ? mathCycles(kind, spec) : OptionalDouble.empty()));
    }

    private static double dramBytes(String family, OpSpec spec) {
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
        return inDram(inputs, mostRead) + inDram(outputs, mostWritten);
    }

    private static double inDram(List<Tensor> tensors, double mostOfEach) {
        return tensors.stream()
                .filter(Tensor::isInDram)
                .mapToDouble(tensor -> Math.min(tensor.bytes(), mostOfEach))
                .sum();
    }

    private static OptionalDouble mathCycles(OpKind kind, OpSpec spec) {
        Tensor first = spec.inputs().getFirst();
        long inner = kind == OpKind.CONVOLUTION ? spec.inputs().get(1).y() : spec.transposed() ? first.y() : first.x();
        double products = spec.outputs().stream().mapToDouble(Tensor::tiles).sum()
                * (double) Math.ceilDiv(inner, Tensor.TILE_SIDE);
        int passes = OpSpec.FIDELITIES.indexOf(spec.fidelity()) + 1;
        return passes == 0 ? OptionalDouble.empty() : OptionalDouble.of(products * passes * CYCLES_PER_PASS);
    }
}
