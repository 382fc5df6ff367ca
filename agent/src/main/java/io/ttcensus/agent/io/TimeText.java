package io.ttcensus.agent.io;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations and times as users write them, on a command line or in a query. */
public final class TimeText {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?(ns|us|µs|μs|ms|s|m|h|d)");

    private TimeText() {}

    /** A number and its unit. Only zero may omit the unit. */
    public static Optional<Duration> duration(String text) {
        Matcher parts = DURATION.matcher(text.equals("0") ? "0s" : text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        ChronoUnit unit = switch (parts.group(2)) {
            case "ns" -> ChronoUnit.NANOS;
            case "ms" -> ChronoUnit.MILLIS;
            case "s" -> ChronoUnit.SECONDS;
            case "m" -> ChronoUnit.MINUTES;
            case "h" -> ChronoUnit.HOURS;
            case "d" -> ChronoUnit.DAYS;
            default -> ChronoUnit.MICROS;
        };
        return Optional.of(Duration.ofNanos((long) Math.rint(
                Double.parseDouble(parts.group(1)) * (double) unit.getDuration().toNanos())));
    }

    /** ISO 8601, in the local zone unless it has an offset, or a duration before {@code now}. {@code name} is for the error. */
    public static Instant instant(String text, Instant now, String name) {
        try {
            return duration(text).map(now::minus).orElseGet(() -> iso(text));
        } catch (DateTimeException e) {
            throw new BadInputException(
                    name + " " + BadInputException.quote(text)
                            + " is not a time: write it as 2026-01-31T22:00, as 2026-01-31T22:00:00Z, or as a duration ago such as 8h");
        }
    }

    private static Instant iso(String text) {
        // A date and a time may be parted by a space. In a query, the plus of an offset also arrives as one.
        String strict = text.replaceFirst("^(\\d{4}-\\d\\d-\\d\\d) ", "$1T")
                .replaceFirst(" UTC$", "Z")
                .replace(' ', '+');
        TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                strict.contains("T") ? strict : strict + "T00:00", ZonedDateTime::from, LocalDateTime::from);
        return Instant.from(time instanceof LocalDateTime local ? local.atZone(ZoneId.systemDefault()) : time);
    }
}
