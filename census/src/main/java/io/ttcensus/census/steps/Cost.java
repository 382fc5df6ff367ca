package io.ttcensus.census.steps;

import io.ttcensus.census.model.text.Units;
import java.util.OptionalDouble;

/** Some time over all that was counted, and for each token where tokens were counted. */
public record Cost(double seconds, OptionalDouble secondsPerToken) {
    /** The one that a reader is given: a token's, or else the whole. */
    public double shownSeconds() {
        return secondsPerToken.orElse(seconds);
    }

    public String text() {
        return Units.time(shownSeconds());
    }

    /** "7.528 ms a token", or "15.06 ms in all". */
    public String phrase() {
        return text() + (secondsPerToken.isPresent() ? " a token" : " in all");
    }
}
