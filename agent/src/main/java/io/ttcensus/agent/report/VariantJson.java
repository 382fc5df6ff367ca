package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.limits.OpLimits;
import io.ttcensus.census.limits.Roofline;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A variant. Its spec and its chips' counts are read back. The undescribed rest of a row has no spec. */
record VariantJson(@Derived Optional<Explained> answers, Optional<String> spec, List<Device> devices) {
    record Device(
            @JsonProperty(required = true) long device,
            @JsonProperty(required = true) long ops,
            @JsonProperty(required = true) Elapsed seconds,
            OptionalDouble squaredSeconds,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long untimedOps) {}

    /** The limits are one op's, and the savings are over all its ops. */
    record Explained(
            String description,
            long ops,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long untimedOps,
            Elapsed seconds,
            Cause cause,
            Optional<Double> dramLimitSeconds,
            OptionalDouble mathLimitSeconds,
            OptionalDouble dramUse,
            OptionalDouble mathUse,
            double savingSeconds,
            OptionalDouble weightsSavingSeconds,
            OptionalDouble fidelitySavingSeconds,
            OptionalDouble tuningSavingSeconds,
            String measures,
            String op,
            OptionalDouble intensity) {
        static Explained of(VariantAnswer variant) {
            double mean =
                    variant.total().ops() == 0 ? Double.NaN : variant.total().meanSeconds();
            double all = variant.total().time().seconds();
            UnaryOperator<OptionalDouble> seconds =
                    share -> share.stream().map(part -> part * all).findFirst();
            return new Explained(
                    variant.description(),
                    variant.total().ops(),
                    variant.total().untimedOps(),
                    variant.total().time(),
                    variant.cause(),
                    variant.limits().map(OpLimits::dramSeconds),
                    variant.limits().map(OpLimits::mathSeconds).orElse(OptionalDouble.empty()),
                    variant.dramUse(mean),
                    variant.mathUse(mean),
                    variant.savingShare() * all,
                    seconds.apply(variant.weightsShare()),
                    seconds.apply(variant.fidelityShare()),
                    seconds.apply(variant.tuningShare()),
                    variant.measures(),
                    variant.opName(),
                    Roofline.intensity(variant));
        }
    }

    /** Without answers, as the saved state has them. */
    static Map<Key, List<VariantJson>> of(Workload workload) {
        Map<Key, List<VariantJson>> byRow = new HashMap<>();
        workload.specsByRow()
                .forEach((key, specs) -> byRow.put(
                        key,
                        specs.entrySet().stream()
                                .map(each -> of(Optional.empty(), each.getKey(), each.getValue()))
                                .toList()));
        return byRow;
    }

    static VariantJson of(VariantAnswer variant) {
        return of(Optional.of(Explained.of(variant)), variant.text(), variant.devices());
    }

    private static VariantJson of(Optional<Explained> answers, String spec, Map<Long, Tally> chips) {
        return new VariantJson(
                answers,
                Optional.of(spec).filter(text -> !text.isEmpty()),
                chips.entrySet().stream()
                        .map(chip -> new Device(
                                chip.getKey(),
                                chip.getValue().ops(),
                                chip.getValue().time(),
                                OptionalDouble.of(chip.getValue().squaredSeconds()),
                                chip.getValue().untimedOps()))
                        .toList());
    }

    /** Where a row and its variants disagree, the file was edited. The row is then used without variants. */
    static void addTo(
            Map<Variant, Tally> all,
            List<VariantJson> variants,
            Key key,
            Map<DeviceKey, Tally> tallies,
            Consumer<String> warnings) {
        Map<DeviceKey, Tally> sums = new HashMap<>();
        Map<Variant, Tally> described = new LinkedHashMap<>();
        for (VariantJson variant : variants) {
            for (Device chip : variant.devices) {
                DeviceKey deviceKey = DeviceKey.unbatched(key, chip.device);
                Tally tally = Tally.clean(chip.ops, chip.seconds, chip.squaredSeconds.orElse(0))
                        .plus(Tally.untimed(chip.untimedOps));
                sums.merge(deviceKey, tally, Tally::plus);
                variant.spec.ifPresent(text -> described.merge(new Variant(deviceKey, text), tally, Tally::plus));
            }
        }
        if (sums.entrySet().stream()
                .allMatch(sum -> fits(
                        sum.getValue(),
                        tallies.getOrDefault(sum.getKey(), Tally.ZERO).cleanAndUntimed()))) {
            described.forEach((variant, tally) -> all.merge(variant, tally, Tally::plus));
        } else {
            warnings.accept("a row is not the sum of its variants; the row was used, without them");
        }
    }

    private static boolean fits(Tally part, Tally whole) {
        Tally untimed = Tally.untimed(whole.untimedOps() - part.untimedOps());
        return part.ops() == whole.ops()
                ? untimed.untimedOps() >= 0 && TallyJson.agree(part.plus(untimed), whole)
                : whole.covers(part);
    }
}
