package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.agent.io.TimeText;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads option values, and says what a wrong one should have been. */
final class Converters {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,12}(?:\\.\\d{1,6})?) ?(?:([kmgt])(i?))?b?");

    private Converters() {}

    static Duration duration(String text) {
        return TimeText.duration(text)
                .orElseThrow(() ->
                        new TypeConversionException("'" + text + "' is not a duration such as 500ns, 2us, 30s or 5m"));
    }

    /** A number of bytes, with a decimal or a binary unit. */
    static long bytes(String text, String option) {
        Matcher parts = SIZE.matcher(text);
        if (!parts.matches()) {
            throw new BadInputException(
                    option + " " + BadInputException.quote(text) + " is not a size: write it as 500MB or 2GiB");
        }
        int power = parts.group(2) == null ? 0 : "kmgt".indexOf(parts.group(2).toLowerCase(Locale.ROOT)) + 1;
        return (long) (Double.parseDouble(parts.group(1))
                * Math.pow(power > 0 && parts.group(3).isEmpty() ? 1000 : 1024, power));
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
