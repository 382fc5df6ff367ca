package io.ttcensus.census.advice;

import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.limits.MatmulModel;
import io.ttcensus.census.limits.Precision;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.OpSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What can be done about one variant.
 *
 * @param cause the lever that it belongs to. All changes of precision belong to {@code at_limit}.
 * @param share of the variant's time that it would save
 * @param changes the largest saving first. Without any, the share is only an upper bound.
 */
public record Remedy(VariantAnswer variant, Cause cause, double share, List<Change> changes) {
    /** At most one that keeps the model's output, and one that changes it. */
    public static List<Remedy> of(VariantAnswer variant) {
        if (variant.total().time().isZero()) {
            return List.of();
        }
        Cause cause = variant.cause();
        Optional<MatmulChanges> modelled = variant.limits()
                .flatMap(_ -> MatmulChanges.of(variant))
                .filter(model -> MatmulModel.explains(
                        model.modelSeconds(), variant.total().meanSeconds()));
        List<Change> all = modelled.map(MatmulChanges::changes).orElse(List.of());
        List<Remedy> remedies = new ArrayList<>();
        add(
                variant,
                cause == Cause.AT_LIMIT ? Cause.BELOW_LIMIT : cause,
                all.stream().filter(each -> !each.changesOutput()).toList(),
                remedies);
        boolean isSettled = !remedies.isEmpty()
                || modelled.filter(model -> model.searched() || cause == Cause.AT_LIMIT)
                        .isPresent();
        if (!isSettled && variant.savingShare() > 0 && Advice.canBeFollowed(variant)) {
            remedies.add(new Remedy(variant, cause, variant.savingShare(), List.of()));
        }
        add(variant, Cause.AT_LIMIT, all.stream().filter(Change::changesOutput).toList(), remedies);
        return remedies;
    }

    private static void add(VariantAnswer variant, Cause cause, List<Change> changes, List<Remedy> remedies) {
        if (!changes.isEmpty()) {
            remedies.add(new Remedy(variant, cause, changes.getFirst().share(), changes));
        }
    }

    /** The share that narrower weights alone would save, or lower fidelity alone, where this lowers the precision. */
    public OptionalDouble shareOf(Change.Kind kind) {
        if (cause != Cause.AT_LIMIT) {
            return OptionalDouble.empty();
        }
        if (isModelled()) {
            return OptionalDouble.of(changes.stream()
                    .filter(each -> each.kind() == kind)
                    .mapToDouble(Change::share)
                    .findFirst()
                    .orElse(0));
        }
        OpSpec spec = variant.spec().orElseThrow();
        OpSpec after =
                kind == Change.Kind.WEIGHTS ? Precision.withNarrowerWeights(spec) : Precision.withLowerFidelity(spec);
        return OptionalDouble.of(1 - Precision.timeRatio(variant.key().family(), spec, after));
    }

    public boolean isModelled() {
        return !changes.isEmpty();
    }
}
