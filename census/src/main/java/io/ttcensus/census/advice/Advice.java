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
    static final double L1_BYTES_PER_CORE = 1e6;

    /** Formats the saving if each variant's time fell by the given share. It is empty where that saves nothing. */
    interface Price extends Function<Function<Remedy, OptionalDouble>, Optional<String>> {}

    private Advice() {}

    /** Whether there is something to try that is not already so. */
    static boolean canBeFollowed(VariantAnswer variant) {
        return variant.cause() != Cause.BELOW_LIMIT
                || !Tuning.thingsToTry(variant).isEmpty();
    }

    /** The {@code remedies} are of one family and one cause, the largest saving first. */
    static String of(List<Remedy> remedies, Price price) {
        VariantAnswer first = remedies.getFirst().variant();
        Cause cause = remedies.getFirst().cause();
        String family = first.key().family();
        if (remedies.getFirst().isModelled()) {
            String best = remedies.getFirst().changes().getFirst().summary();
            return switch (cause) {
                case PADDING ->
                    "Reshape the input of " + family
                            + " so that its batches are rows: each batch is padded to whole tiles, and reads all the weights again.";
                case AT_LIMIT ->
                    "Lower the precision of %s, starting with %s. That changes the model's output."
                            .formatted(family, best);
                default -> "Change the config of %s, starting with %s.".formatted(family, best);
            };
        }
        return switch (cause) {
            case PADDING ->
                "Pack the data of " + family + ": " + packing(first.spec().orElseThrow()) + ".";
            case FEW_CORES -> "Spread " + family + " over more cores: " + Tuning.moreCores(first) + ".";
            case NARROW_ROWS ->
                "Widen the rows of " + family
                        + ", since each row is a separate transfer: arrange the tensor so that its last dimension has 64 bytes or more, keep it in ttnn.TILE_LAYOUT, or give it a height-sharded memory_config.";
            case AT_LIMIT ->
                family + " is near the chip's limit, so only less work helps: " + lessPrecision(remedies, price);
            case BELOW_LIMIT -> "Tune " + family + ": " + String.join("; ", Tuning.thingsToTry(first)) + ".";
            case MOVEMENT ->
                OpKind.of(family) == OpKind.REARRANGEMENT
                        ? family + " only moves data, through DRAM: pass memory_config=ttnn.L1_MEMORY_CONFIG to "
                                + inDram(first.spec().orElseThrow()) + "."
                                + ifTooLargeForL1(first.limits().orElseThrow())
                        : "Remove " + family + ", which only moves data: " + removal(family) + "."
                                + price.apply(each -> each.variant().tuningShare())
                                        .map(saving -> " If it must stay, tuning it saves at most " + saving + ".")
                                        .orElse("");
            case DRAM_BOUND ->
                "Keep the tensors of " + family
                        + " in L1: pass memory_config=ttnn.L1_MEMORY_CONFIG, or a sharded one, to "
                        + inDram(first.spec().orElseThrow()) + "."
                        + ifTooLargeForL1(first.limits().orElseThrow());
            case COLLECTIVE, SHAPE_UNRELIABLE, UNEXPLAINED ->
                throw new IllegalArgumentException(cause + " has no saving of its own");
        };
    }

    private static String packing(OpSpec spec) {
        Tensor tensor = spec.tensors().findFirst().orElseThrow();
        return tensor.logicalX() * 2 <= tensor.x()
                ? "only %s of its %s columns hold data, so reshape several rows into one, or transpose it"
                        .formatted(tensor.logicalX(), tensor.x())
                : "only %s of every %s rows hold data, so reshape its batches into rows"
                        .formatted(tensor.logicalY(), tensor.y());
    }

    /** The ops that put its tensors in DRAM. */
    private static String inDram(OpSpec spec) {
        if (spec.outputs().stream().noneMatch(Tensor::isInDram)) {
            return "the op before it";
        }
        return spec.inputs().stream().anyMatch(Tensor::isInDram) ? "it and to the op before it" : "it";
    }

    private static String lessPrecision(List<Remedy> remedies, Price price) {
        List<OpSpec> specs = remedies.stream()
                .flatMap(each -> each.variant().spec().stream())
                .toList();
        Optional<String> both = price.apply(each -> OptionalDouble.of(each.share()));
        Optional<String> weights = price.apply(each -> each.shareOf(Change.Kind.WEIGHTS));
        Optional<String> fidelity = price.apply(each -> each.shareOf(Change.Kind.FIDELITY));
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
