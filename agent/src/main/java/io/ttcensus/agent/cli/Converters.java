package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.ListenAddress;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads option values, and says what a wrong one should have been. */
final class Converters {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?(ns|us|µs|μs|ms|s|m|h|d)");

    private Converters() {}

    /** A number and its unit. Only zero may omit the unit. */
    static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text.equals("0") ? "0s" : text);
        if (!parts.matches()) {
            throw new TypeConversionException("'" + text + "' is not a duration such as 500ns, 2us, 30s or 5m");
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
        return Duration.ofNanos((long) Math.rint(
                Double.parseDouble(parts.group(1)) * (double) unit.getDuration().toNanos()));
    }

    static ListenAddress address(String text) {
        return ListenAddress.parse(text)
                .orElseThrow(() -> new TypeConversionException(
                        "'" + text + "' is not HOST:PORT with a port up to 65535, such as " + ListenAddress.DEFAULT));
    }

    /** Refuses an option's value unless {@code valid}. */
    static void require(boolean valid, String option, String expected) {
        if (!valid) {
            throw new BadInputException(option + " is out of range: give " + expected);
        }
    }

    /** "10%" or "10" as 0.1. A bare fraction could be meant either way, and is refused. */
    static BigDecimal percentage(String text, String option) {
        if (!text.matches("\\d{1,6}(\\.\\d{1,6})?%|[1-9]\\d{0,5}(\\.\\d{1,6})?|0")) {
            throw new BadInputException(option + " " + BadInputException.quote(text)
                    + " is not clearly a percentage: write it as 10% or 0.5%");
        }
        return new BigDecimal(text.replace("%", "")).movePointLeft(2);
    }
}
