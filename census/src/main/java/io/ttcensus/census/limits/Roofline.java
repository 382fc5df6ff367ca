package io.ttcensus.census.limits;

import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/** Where a variant lies on a roofline plot, and how much of the time cannot be plotted. */
public final class Roofline {
    private Roofline() {}

    /**
     * Its arithmetic intensity, as a multiple of the intensity at which the two limits meet. One plot then serves every
     * chip, fidelity and core count. There is none for an op without math, or with no tensor in DRAM.
     */
    public static OptionalDouble intensity(VariantAnswer variant) {
        return variant.limits().stream()
                .flatMapToDouble(limits -> limits.mathSeconds().stream().map(math -> math / limits.dramSeconds()))
                .filter(Double::isFinite)
                .findFirst();
    }

    public static Optional<String> unplotted(Causes causes) {
        List<String> parts = new ArrayList<>();
        add(parts, causes, VariantAnswer::isOnlyInL1, "that use neither DRAM nor matrix math");
        add(parts, causes, each -> each.cause() == Cause.SHAPE_UNRELIABLE, "whose shape is unreliable");
        add(
                parts,
                causes,
                each -> each.limits().isEmpty() && !each.isOnlyInL1() && each.cause() != Cause.SHAPE_UNRELIABLE,
                "with no known limit, such as collectives and decode attention");
        return parts.isEmpty() ? Optional.empty() : Optional.of("Not plotted: " + String.join("; ", parts) + ".");
    }

    private static void add(List<String> parts, Causes causes, Predicate<VariantAnswer> test, String which) {
        double share = causes.shareOf(test);
        if (share > 0) {
            parts.add((share < 0.001 ? "under 0.1%" : Units.percent(share)) + " of the time, in ops " + which);
        }
    }
}
