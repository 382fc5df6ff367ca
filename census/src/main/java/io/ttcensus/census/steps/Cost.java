package io.ttcensus.census.steps;

import io.ttcensus.census.model.text.Units;
import java.util.OptionalDouble;

/** An amount of time in total, and per token if tokens were counted. */
public record Cost(double seconds, OptionalDouble secondsPerToken) {
    /** The figure that reports show: per token, or else the total. */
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
