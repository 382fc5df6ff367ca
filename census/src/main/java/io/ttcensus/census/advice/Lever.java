package io.ttcensus.census.advice;

import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.steps.Cost;
import io.ttcensus.census.steps.Pace;
import io.ttcensus.census.model.text.Labelled;
import io.ttcensus.census.limits.Cause;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/**
 * A change that would make decode faster.
 *
 * @param kind the {@link Cause} that it removes, or else a {@link Kind}
 * @param target the family, the row or the chip
 * @param saving with several chips, what the last to finish would gain
 * @param variants those that it concerns, the largest saving first
 * @param wording makes the advice, which a scrape has no use for
 */
public record Lever(
        Labelled kind, String target, Cost saving, Basis basis, List<VariantAnswer> variants, Supplier<String> wording) {

    /** The levers that do not remove a {@link Cause}. */
    enum Kind implements Labelled {
        MERGE,
        END_REPLAYS,
        BALANCE,
        GAPS
    }

    /** How far a price can be relied on. */
    public enum Basis {
        MEASURED("measured"),
        MODELLED("modelled"),
        AT_MOST("at most");

        public final String phrase;

        Basis(String phrase) {
            this.phrase = phrase;
        }
    }

    Lever modelled() {
        return basis == Basis.MEASURED ? new Lever(kind, target, saving, Basis.MODELLED, variants, wording) : this;
    }

    public String advice() {
        return wording.get();
    }

    /** Of a token's time, where that is known. */
    public OptionalDouble shareOfToken(Pace pace) {
        return pace.tokenSeconds().stream()
                .map(token -> saving.shownSeconds() / token)
                .findFirst();
    }
}
