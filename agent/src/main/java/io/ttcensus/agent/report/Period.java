package io.ttcensus.agent.report;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** A stretch of wall time. It is never negative, even if the clock was set back. */
public record Period(Instant began, Instant ended) {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    public Period {
        ended = ended.isBefore(began) ? began : ended;
    }

    /** The shortest period that has both. */
    public Period span(Period other) {
        return new Period(
                began.isBefore(other.began) ? began : other.began, ended.isAfter(other.ended) ? ended : other.ended);
    }

    /** In UTC, to the second. */
    public static String label(Instant time) {
        return TIME.format(time);
    }

    public String sentence() {
        return "These figures cover " + label(began) + " to " + label(ended) + " UTC.";
    }
}
