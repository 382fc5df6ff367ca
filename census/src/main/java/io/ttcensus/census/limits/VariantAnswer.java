package io.ttcensus.census.limits;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.text.Names;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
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

    /** One row's variants in the order first seen, followed by the row's undescribed ops. */
    static List<VariantAnswer> of(
            Row row, Map<String, SortedMap<Long, Tally>> bySpec, Map<String, Optional<OpSpec>> opSpecs) {
        List<VariantAnswer> all = new ArrayList<>();
        Map<String, Integer> uses = new HashMap<>();
        SortedMap<Long, Tally> rest = new TreeMap<>();
        row.devices().forEach((device, tally) -> rest.put(device, tally.cleanAndUntimed()));
        Iterator<String> descriptions = Descriptions.of(
                        row.key().family(),
                        bySpec.keySet().stream()
                                .flatMap(text -> opSpecs.getOrDefault(text, Optional.empty()).stream())
                                .toList())
                .iterator();
        bySpec.forEach((text, devices) -> {
            Optional<OpSpec> spec = opSpecs.getOrDefault(text, Optional.empty());
            Tally total = Tally.sum(devices.values().stream());
            String description = spec.isPresent() ? descriptions.next() : "unreadable: " + Names.cut(text, 60);
            int use = uses.merge(description, 1, Integer::sum);
            all.add(new VariantAnswer(
                    row.key(),
                    text,
                    spec,
                    description + (use > 1 ? " (variant " + use + " of these, with other attributes)" : ""),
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

    /** A variant by itself, over all chips. */
    public static VariantAnswer of(Key key, OpSpec spec, Tally total) {
        return new VariantAnswer(
                key, spec.toString(), Optional.of(spec), "", new TreeMap<>(), total, Explanation.of(key, spec, total));
    }

    public Cause cause() {
        return explanation.cause();
    }

    /** None where they would be zero. */
    public Optional<OpLimits> limits() {
        return explanation.limits().filter(known -> known.seconds() > 0);
    }

    boolean isOnlyInL1() {
        return explanation.limits().isPresent() && limits().isEmpty();
    }

    /** The time of one op by the matmul model. */
    public OptionalDouble modelSeconds() {
        return spec.map(known -> MatmulModel.FITTED.seconds(key, known)).orElse(OptionalDouble.empty());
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

    /** The most that removing its cause would save, as a share of its time. */
    public double savingShare() {
        return total.time().isZero() ? 0 : explanation.savingSeconds() / total.meanSeconds();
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
                    + limits().map(known -> ", each with a limit of " + Units.time(known.seconds()))
                            .orElse("");
        }
        double mean = total.meanSeconds();
        String uses = Stream.concat(
                        dramUse(mean).stream().filter(use -> use > 0).mapToObj(use -> Units.percent(use) + " of DRAM"),
                        mathUse(mean).stream().mapToObj(use -> Units.percent(use) + " of math"))
                .collect(Collectors.joining(" and "));
        return Units.count(total.ops(), "op") + " of " + Units.time(mean) + (uses.isEmpty() ? "" : ", using " + uses);
    }
}
