package io.ttcensus.census.advice;

import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.steps.Cost;
import io.ttcensus.census.steps.Pace;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/**
 * A change that would make decode faster.
 *
 * @param target the family, the row or the chip
 * @param saving with several chips, what the last to finish would gain
 * @param variants those that it concerns, the largest saving first
 * @param wording makes the advice, which a scrape has no use for
 */
public record Lever(
        Kind kind, String target, Cost saving, Basis basis, List<VariantAnswer> variants, Supplier<String> wording) {

    /** The last seven are the causes of those names. */
    public enum Kind {
        MERGE,
        END_REPLAYS,
        BALANCE,
        GAPS,
        COLLECTIVE,
        FEW_CORES,
        NARROW_ROWS,
        AT_LIMIT,
        BELOW_LIMIT,
        MOVEMENT,
        DRAM_BOUND;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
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
