package io.ttcensus.census.model.text;

import io.ttcensus.census.model.time.Elapsed;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Durations, counts and shares in few characters, the same in every locale. */
public final class Units {
    private static final MathContext DIGITS = new MathContext(4);
    private static final List<String> TIME_UNITS = List.of("s", "ms", "µs", "ns", "ps", "fs");

    private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSS 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Units() {}

    public static String moment(Instant at) {
        return MOMENT.format(at);
    }

    /** Four significant digits, in the unit that leaves 1 to 999 of it: "738.2 µs". */
    public static String time(double seconds) {
        if (seconds == 0) {
            return "0";
        }
        BigDecimal value = BigDecimal.valueOf(seconds).round(DIGITS);
        int unit = 0;
        for (; value.abs().compareTo(BigDecimal.ONE) < 0 && unit < TIME_UNITS.size() - 1; unit++) {
            value = value.movePointRight(3);
        }
        int decimals = Math.clamp(DIGITS.getPrecision() - (value.precision() - value.scale()), 0, 3);
        return String.format(Locale.ROOT, "%,." + decimals + "f %s", value, TIME_UNITS.get(unit));
    }

    public static String time(Elapsed time) {
        return time(time.seconds());
    }

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** "1 step", "2 steps". */
    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** The first few: "a, b and 3 other rows". */
    public static String few(List<?> items, int most, String noun) {
        String first = items.stream().limit(most).map(String::valueOf).collect(Collectors.joining(", "));
        return items.size() > most ? first + " and " + count(items.size() - most, "other " + noun) : first;
    }

    /** A rate or an average, to four digits and without needless zeros. */
    public static String number(double value) {
        return Math.abs(value) >= 1000
                ? count(Math.round(value))
                : BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros().toPlainString();
    }

    /** 0.256 is "25.6%". */
    public static String percent(double ratio) {
        return Double.isFinite(ratio)
                ? String.format(Locale.ROOT, Math.abs(ratio) < 10 ? "%.1f%%" : "%,.0f%%", 100 * ratio)
                : "∞";
    }

    /** With its sign: 0.2 is "+20.0%". */
    public static String change(double ratio) {
        return (ratio < 0 ? "-" : "+") + percent(Math.abs(ratio));
    }
}
