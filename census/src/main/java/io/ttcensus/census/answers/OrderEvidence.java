package io.ttcensus.census.answers;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Rate;
import io.ttcensus.census.model.text.Units;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How often a function is replayed after one predecessor, and how often after anything else. Both are "family/function".
 *
 * @param isKnown false where it is not known what its clean descriptors followed
 * @param isSignificant whether replays follow the predecessor more often than the clean descriptors that were seen do
 * @param exception a width that follows the predecessor and is never replayed there
 */
public record OrderEvidence(
        String function,
        String predecessor,
        Rate after,
        Rate otherwise,
        boolean isKnown,
        boolean isSignificant,
        Optional<Key> exception) {
    private static final double MIN_RATIO = 2;

    boolean isProof() {
        return isKnown
                && isSignificant
                && exception.isEmpty()
                && otherwise.among() > 0
                && after.share() >= MIN_RATIO * otherwise.share();
    }

    public OptionalDouble rateAfter() {
        return known(after);
    }

    public OptionalDouble rateOtherwise() {
        return known(otherwise);
    }

    private OptionalDouble known(Rate rate) {
        return isKnown && rate.among() > 0 ? OptionalDouble.of(rate.share()) : OptionalDouble.empty();
    }

    /** For a row of which {@code following} of its {@code replays} came after the predecessor. */
    String sentence(long following, long replays) {
        String all = Units.count(replays, "replay");
        String counts = "%s of %s followed %s".formatted(Units.count(following), all, predecessor);
        if (!isKnown) {
            return "%s. That is no evidence, since no step's timeline shows what the clean descriptors followed."
                    .formatted(counts);
        }
        if (rateOtherwise().isEmpty()) {
            return "%s. Order explains nothing: %s always follows %s, and is replayed %s of the time."
                    .formatted(all, function, predecessor, Units.percent(after.share()));
        }
        String rates = "%s is replayed %s of the time after %s, and %s of the time after anything else"
                .formatted(function, Units.percent(after.share()), predecessor, Units.percent(otherwise.share()));
        if (isProof()) {
            return "%s, which is to blame: %s.".formatted(counts, rates);
        }
        return exception
                .map(row -> "%s. Order explains nothing: %s, but %s follows it too and is never replayed there."
                        .formatted(all, rates, row))
                .orElse("%s. Order explains nothing: %s, which is no clear difference.".formatted(all, rates));
    }
}
