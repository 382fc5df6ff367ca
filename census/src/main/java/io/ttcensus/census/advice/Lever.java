package io.ttcensus.census.advice;

import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.text.Labelled;
import io.ttcensus.census.steps.Cost;
import io.ttcensus.census.steps.Pace;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/**
 * A change that would make decode faster.
 *
 * @param kind the {@link Cause} that it removes, or else a {@link Kind}
 * @param target the family, the row or the chip
 * @param saving with several chips, how much sooner the last one would finish
 * @param variants the variants that it applies to, the largest saving first
 * @param changes each variant's best change, and then the alternatives
 * @param wording builds the advice on demand, since a scrape does not need it
 */
public record Lever(
        Labelled kind,
        String target,
        Cost saving,
        Basis basis,
        List<VariantAnswer> variants,
        List<Offer> changes,
        Supplier<String> wording) {
    /** A change with its price. {@code isBest} if the lever's own saving includes it. */
    public record Offer(VariantAnswer variant, Change change, Cost saving, boolean isBest) {}

    Lever(
            Labelled kind,
            String target,
            Cost saving,
            Basis basis,
            List<VariantAnswer> variants,
            Supplier<String> wording) {
        this(kind, target, saving, basis, variants, List.of(), wording);
    }

    /** The levers that do not remove a {@link Cause}. */
    enum Kind implements Labelled {
        MERGE,
        END_REPLAYS,
        END_FAILURES,
        BALANCE,
        GAPS
    }

    /** How far a price can be relied on. */
    public enum Basis {
        MEASURED,
        MODELLED,
        AT_MOST
    }

    Lever modelled() {
        return basis == Basis.MEASURED
                ? new Lever(kind, target, saving, Basis.MODELLED, variants, changes, wording)
                : this;
    }

    public String advice() {
        return wording.get();
    }

    /** The saving as a share of a token's time, where that is known. */
    public OptionalDouble shareOfToken(Pace pace) {
        return pace.tokenSeconds().stream()
                .map(token -> saving.shownSeconds() / token)
                .findFirst();
    }
}
