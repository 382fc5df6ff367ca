package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.Key;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the current line's numbers, as the profiler writes them or as a spreadsheet in any locale saves them. */
final class Numbers {
    /** The mark in {@code 175.104} may separate thousands or decimals. */
    static final Pattern AMBIGUOUS = Pattern.compile("[-−+]?[1-9]\\d{0,2}[.,]\\d{3}");

    /** A number with thousands separators and perhaps a fraction, such as {@code 2.345.000,5} or {@code 23,45,000}. */
    static final Pattern GROUPED = Pattern.compile(
            "[-−+]?[1-9]\\d{0,2}(?<mark>[.,'’ _\u00a0\u202f\u2009])(?:\\d{2,3}\\k<mark>){0,8}\\d{3}(?:(?!\\k<mark>)[.,]\\d{1,20})?");

    static final Pattern UNGROUPED =
            Pattern.compile("[-−+]?(?=[.,]?\\d)\\d{0,40}(?:[.,]\\d{0,40})?(?:[eE][-+]?\\d{1,3})?");

    private static final int MAX_DIGITS_OF_A_LONG = 18;

    private final Cells cells;
    private final DecimalMark decimalMark;

    Numbers(Cells cells, DecimalMark decimalMark) {
        this.cells = cells;
        this.decimalMark = decimalMark;
    }

    /** A count or an id. */
    long whole(Column column) {
        double value = real(column, true);
        if (!(value >= 0 && value <= Key.MAX_TILES && value == Math.rint(value))) {
            throw cells.badNumber(column, "is not a whole number from 0 to " + Key.MAX_TILES);
        }
        return (long) value;
    }

    /** For a figure that no op's time depends on. It is empty where the cell is empty, negative or cannot be read. */
    OptionalDouble optional(Column column) {
        try {
            double value = cells.isEmpty(column) ? -1 : real(column, true);
            return value >= 0 && Double.isFinite(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
        } catch (BadInputException e) {
            return OptionalDouble.empty();
        }
    }

    /** With {@code exact}, a number that a spreadsheet has rounded is refused. */
    double real(Column column, boolean exact) {
        String text = cells.number(column);
        if (isDigits(text)) {
            return (double) Long.parseLong(text);
        }
        Matcher grouped = GROUPED.matcher(text);
        if (grouped.matches()
                && !(AMBIGUOUS.matcher(text).matches() && text.contains(decimalMark.orRefuse(cells, column)))) {
            text = text.replace(grouped.group("mark"), "");
        }
        if (!UNGROUPED.matcher(text).matches()) {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "nan", "-nan" -> Double.NaN;
                case "inf", "infinity" -> Double.POSITIVE_INFINITY;
                case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
                default -> throw cells.badNumber(column, "is not a number");
            };
        }
        BigDecimal value = new BigDecimal(text.replace(',', '.').replace('−', '-'));
        if (exact && value.scale() < 0) {
            throw cells.badNumber(column, "has lost its last digits to a spreadsheet's rounding");
        }
        return value.doubleValue();
    }

    /** Nearly every number is plain digits, and skipping the patterns for those keeps a large file fast. */
    private static boolean isDigits(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return !text.isEmpty() && text.length() <= MAX_DIGITS_OF_A_LONG;
    }
}
