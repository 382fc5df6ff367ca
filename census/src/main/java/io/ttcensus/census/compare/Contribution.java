package io.ttcensus.census.compare;

import io.ttcensus.census.model.text.Labelled;
import io.ttcensus.census.model.text.Units;
import java.util.Optional;

/**
 * A part of the change of the total.
 *
 * @param detail the row that contributes most, and what changed there
 * @param mayBeOtherChips for gaps on the busiest of several chips, in which it may have waited for another's stall
 */
public record Contribution(
        Kind kind, double extraSeconds, Optional<String> family, Optional<String> detail, boolean mayBeOtherChips) {
    public enum Kind implements Labelled {
        SLOWER("slower %s"),
        FASTER("faster %s"),
        MORE("more %s ops"),
        FEWER("fewer %s ops"),
        ADDED("added %s"),
        REMOVED("removed %s"),
        RESIZED("other widths of %s"),
        BATCHES("batches of %s"),
        REPLAYS("replays of %s"),
        FAILURES("failures of %s"),
        GAPS("gaps between ops"),
        /** A step's time where its ops have none. */
        UNEXPLAINED("untimed ops or gaps");

        private final String phrase;

        Kind(String phrase) {
            this.phrase = phrase;
        }
    }

    static Contribution ofGaps(double extraSeconds, boolean mayBeOtherChips) {
        return new Contribution(Kind.GAPS, extraSeconds, Optional.empty(), Optional.empty(), mayBeOtherChips);
    }

    static Contribution unexplained(double extraSeconds) {
        return new Contribution(Kind.UNEXPLAINED, extraSeconds, Optional.empty(), Optional.empty(), false);
    }

    /** "slower Matmul". */
    public String name() {
        return kind.phrase.replace("%s", family.orElse("")) + (mayBeOtherChips ? " or waits for other chips" : "");
    }

    /** "+12.30 µs". */
    public String extra() {
        return (extraSeconds < 0 ? "-" : "+") + Units.time(Math.abs(extraSeconds));
    }
}
