package io.ttcensus.census.limits;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.text.Names;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One variant over all chips, with its cause and its limits.
 *
 * @param text its spec as the source gave it. It is empty for the rest of a row, which was not described.
 * @param spec none where that text is empty or cannot be read
 * @param description distinguishes it from the row's other variants
 */
public record VariantAnswer(
        Key key,
        String text,
        Optional<OpSpec> spec,
        String description,
        SortedMap<Long, Tally> devices,
        Tally total,
        Explanation explanation) {
    private static final int INPUTS_NAMED = 2;

    /** One row's variants in the order first seen, followed by the row's undescribed ops. */
    static List<VariantAnswer> of(
            Row row, Map<String, SortedMap<Long, Tally>> bySpec, Map<String, Optional<OpSpec>> opSpecs) {
        List<VariantAnswer> all = new ArrayList<>();
        Map<String, Integer> uses = new HashMap<>();
        SortedMap<Long, Tally> rest = new TreeMap<>();
        row.devices().forEach((device, tally) -> rest.put(device, tally.cleanAndUntimed()));
        bySpec.forEach((text, devices) -> {
            Optional<OpSpec> spec = opSpecs.getOrDefault(text, Optional.empty());
            Tally total = Tally.sum(devices.values().stream());
            String description =
                    spec.map(known -> describe(row.key().family(), known)).orElse("unreadable: " + Names.cut(text, 60));
            int use = uses.merge(description, 1, Integer::sum);
            all.add(new VariantAnswer(
                    row.key(),
                    text,
                    spec,
                    description + (use > 1 ? " (#" + use + ")" : ""),
                    devices,
                    total,
                    spec.map(known -> Explanation.of(row.key(), known, total)).orElse(Explanation.NONE)));
            devices.forEach((device, tally) -> rest.computeIfPresent(device, (_, whole) -> whole.minus(tally)));
        });
        rest.values().removeIf(tally -> tally.plainOps() <= 0 || tally.ops() < 0);
        if (!rest.isEmpty()) {
            all.add(new VariantAnswer(
                    row.key(),
                    "",
                    Optional.empty(),
                    "not described",
                    rest,
                    Tally.sum(rest.values().stream()),
                    Explanation.NONE));
        }
        return all;
    }

    public Cause cause() {
        return explanation.cause();
    }

    public Optional<OpLimits> limits() {
        return explanation.limits();
    }

    /** The share of the chip's bandwidth that an op of this time uses. */
    public OptionalDouble dramUse(double seconds) {
        return limits().stream()
                .mapToDouble(known -> known.dramSeconds() / seconds)
                .filter(Double::isFinite)
                .findFirst();
    }

    /** The share of its cores' math that an op of this time uses. */
    public OptionalDouble mathUse(double seconds) {
        return limits().stream()
                .flatMapToDouble(known -> known.mathSeconds().stream())
                .map(limit -> limit / seconds)
                .filter(Double::isFinite)
                .findFirst();
    }

    /** The cores that compute. */
    public OptionalInt cores() {
        return spec.map(known -> OpLimits.computingCores(key.family(), known)).orElse(OptionalInt.empty());
    }

    /** The share of its time that removing its cause would save. */
    public double savingShare() {
        return total.time().isZero() ? 0 : explanation.savingSeconds() / total.meanSeconds();
    }

    /** For an op at its limit, the share of its time that narrower weights alone would save. */
    public OptionalDouble weightsShare() {
        return shareSavedBy(Precision::withNarrowerWeights);
    }

    /** For an op at its limit, the share of its time that lower fidelity alone would save. */
    public OptionalDouble fidelityShare() {
        return shareSavedBy(Precision::withLowerFidelity);
    }

    /** For an op that moves data through DRAM, the share of its time that tuning would save if it cannot be removed. */
    public OptionalDouble tuningShare() {
        return limits()
                .filter(known -> cause() == Cause.MOVEMENT
                        && known.targetSeconds() > 0
                        && !total.time().isZero())
                .stream()
                .mapToDouble(known -> Math.max(0, 1 - known.targetSeconds() / total.meanSeconds()))
                .findFirst();
    }

    /** "Matmul", or "BinaryNg add". */
    public String opName() {
        return key.family() + (key.function().equals(Names.NONE) ? "" : " " + key.function());
    }

    /** "2 ops of 253.8 µs, using 85.4% of DRAM and 90.3% of math". */
    public String measures() {
        if (total.ops() == 0) {
            return Units.count(total.untimedOps(), "untimed op")
                    + limits().filter(known -> known.seconds() > 0)
                            .map(known -> ", each with a limit of " + Units.time(known.seconds()))
                            .orElse("");
        }
        double mean = total.meanSeconds();
        String uses = Stream.concat(
                        dramUse(mean).stream().filter(use -> use > 0).mapToObj(use -> Units.percent(use) + " of DRAM"),
                        mathUse(mean).stream().mapToObj(use -> Units.percent(use) + " of math"))
                .collect(Collectors.joining(" and "));
        return Units.count(total.ops(), "op") + " of " + Units.time(mean) + (uses.isEmpty() ? "" : ", using " + uses);
    }

    private OptionalDouble shareSavedBy(UnaryOperator<OpSpec> change) {
        return spec.filter(_ -> cause() == Cause.AT_LIMIT).stream()
                .mapToDouble(known -> 1 - Precision.timeRatio(key.family(), known, change.apply(known)))
                .findFirst();
    }

    private static String describe(String family, OpSpec spec) {
        List<Tensor> inputs = spec.inputs();
        List<String> parts = new ArrayList<>();
        boolean product = OpKind.of(family).multiplies() && inputs.size() >= 2;
        if (product) {
            parts.addAll(List.of(
                    inputs.get(0).label() + " × " + inputs.get(1).label(),
                    inputs.get(1).place().replaceFirst(" .*", ""),
                    spec.fidelity()));
        } else {
            String more = inputs.size() > INPUTS_NAMED ? " and " + (inputs.size() - INPUTS_NAMED) + " more" : "";
            parts.add(change(
                    inputs.stream().limit(INPUTS_NAMED).map(Tensor::label).collect(Collectors.joining(", ")) + more,
                    spec,
                    Tensor::label));
            parts.add(change(inputs.isEmpty() ? "" : inputs.getFirst().place(), spec, Tensor::place));
        }
        OpLimits.computingCores(family, spec).ifPresent(cores -> parts.add(Units.count(cores, "core")));
        if (product && inputs.getFirst().isInDram()) {
            parts.add("input in DRAM");
        }
        parts.removeIf(String::isEmpty);
        return parts.isEmpty() ? "no tensors" : String.join(", ", parts);
    }

    /** Appends an arrow and the first output's {@code property} to {@code from}, if that differs from the first input's. */
    private static String change(String from, OpSpec spec, Function<Tensor, String> property) {
        Optional<String> to = spec.outputs().stream().findFirst().map(property);
        return to.filter(text -> !text.isEmpty()).isEmpty()
                        || to.equals(spec.inputs().stream().findFirst().map(property))
                ? from
                : (from + " → " + to.get()).strip();
    }
}
