package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.census.advice.Change;
import io.ttcensus.census.advice.Remedy;
import io.ttcensus.census.limits.OpLimits;
import io.ttcensus.census.limits.Roofline;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.time.Elapsed;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/** A variant. Its spec and its chips' counts are read back. The undescribed rest of a row has no spec. */
record VariantJson(@Derived Optional<JsonObject> answers, Optional<String> spec, List<Device> devices) {
    record Device(
            @JsonProperty(required = true) long device,
            @JsonProperty(required = true) long ops,
            @JsonProperty(required = true) Elapsed seconds,
            OptionalDouble squaredSeconds,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long untimedOps,
            Optional<Outliers> outliers) {
        static Device of(long device, Tally tally) {
            return new Device(
                    device,
                    tally.ops(),
                    tally.time(),
                    OptionalDouble.of(tally.squaredSeconds()),
                    tally.untimedOps(),
                    Optional.of(new Outliers(tally.warmUpOps(), tally.warmUpTime(), tally.stallTime()))
                            .filter(each -> !each.equals(Outliers.NONE)));
        }

        Tally toTally() {
            Outliers parts = outliers.orElse(Outliers.NONE);
            return Tally.untimed(untimedOps)
                    .withClean(
                            ops,
                            seconds,
                            squaredSeconds.orElse(0),
                            parts.warmUpOps,
                            parts.warmUpSeconds,
                            parts.stallSeconds);
        }
    }

    /** Only times on the host's clock have any. */
    record Outliers(long warmUpOps, Elapsed warmUpSeconds, Elapsed stallSeconds) {
        static final Outliers NONE = new Outliers(0, Elapsed.ZERO, Elapsed.ZERO);
    }

    /** The limits are one op's, and the savings are over all its ops. */
    private static JsonObject answersOf(VariantAnswer variant) {
        Tally total = variant.total();
        double mean = total.ops() == 0 ? Double.NaN : total.meanSeconds();
        double all = total.asIfWarm().time().seconds();
        List<Remedy> remedies = Remedy.of(variant);
        ToDoubleFunction<Change.Kind> alone = kind -> remedies.stream()
                .flatMapToDouble(each -> each.shareOf(kind).stream())
                .findFirst()
                .orElse(Double.NaN);
        return new JsonObject()
                .with("description", variant.description())
                .with("ops", total.ops())
                .with("untimedOps", Optional.of(total.untimedOps()).filter(count -> count != 0))
                .with("seconds", total.time())
                .with("cause", variant.cause())
                .with(
                        "config",
                        variant.spec().map(spec -> spec.config().typed()).filter(config -> !config.isEmpty()))
                .with("modelSeconds", variant.modelSeconds())
                .with("dramLimitSeconds", variant.limits().map(OpLimits::dramSeconds))
                .with(
                        "mathLimitSeconds",
                        variant.limits().map(OpLimits::mathSeconds).orElse(OptionalDouble.empty()))
                .with("dramUse", variant.dramUse(mean))
                .with("mathUse", variant.mathUse(mean))
                .with(
                        "savingSeconds",
                        remedies.stream().mapToDouble(Remedy::share).max().orElse(0) * all)
                .with("weightsSavingSeconds", alone.applyAsDouble(Change.Kind.WEIGHTS) * all)
                .with("fidelitySavingSeconds", alone.applyAsDouble(Change.Kind.FIDELITY) * all)
                .with("tuningSavingSeconds", variant.tuningShare().orElse(Double.NaN) * all)
                .with("measures", variant.measures())
                .with("op", variant.opName())
                .with("intensity", Roofline.intensity(variant));
    }

    /** One row's variants without answers, as the saved state has them. */
    static List<VariantJson> of(Map<String, SortedMap<Long, Tally>> bySpec) {
        return bySpec.entrySet().stream()
                .map(each -> of(Optional.empty(), each.getKey(), each.getValue()))
                .toList();
    }

    static VariantJson of(VariantAnswer variant, Optional<String> place) {
        return of(Optional.of(answersOf(variant).with("place", place)), variant.text(), variant.devices());
    }

    private static VariantJson of(Optional<JsonObject> answers, String spec, Map<Long, Tally> chips) {
        return new VariantJson(
                answers,
                Optional.of(spec).filter(text -> !text.isEmpty()),
                chips.entrySet().stream()
                        .map(chip -> Device.of(chip.getKey(), chip.getValue()))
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
                Tally tally = chip.toTally();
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
