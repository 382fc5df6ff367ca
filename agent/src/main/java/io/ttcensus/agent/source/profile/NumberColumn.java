package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.Key;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column's numbers however a spreadsheet spelled them, or refuses.
 *
 * <p>{@code 175.104} could be either of two numbers. The profiler writes whole ones, so the mark is taken to separate
 * thousands unless the column shows it to be a decimal mark. If the column shows that only later, or never settles
 * {@code 175.000}, the file is refused.
 */
final class NumberColumn {
    private static final String REMEDY =
            ": pass the profile as the profiler wrote it, or save the column as plain whole numbers";
    private static final int MOST_CHARS = 40;
    private static final int MOST_BARE_DIGITS = 18;
    private static final long NOT_BARE = -1;
    private static final Pattern BARE = Pattern.compile("\\d{1," + MOST_BARE_DIGITS + "}");
    private static final Pattern EITHER = Pattern.compile("[1-9]\\d{0,2}([.,])(\\d{3})");
    private static final Pattern GROUPED = Pattern.compile(
            "([1-9]\\d{0,2}(?<mark>[.,'’ _\u00a0\u202f\u2009])(?:\\d{2,3}\\k<mark>)*\\d{3})(?:(?!\\k<mark>)[.,](?<fraction>\\d+))?");
    private static final Pattern DECIMAL = Pattern.compile("\\d*(?:(?<mark>[.,])\\d*)?(?<exponent>[eE][-+]?\\d{1,3})?");

    private final Column column;
    private final Cells cells;
    private final Field field;
    private String decimalMark = "";
    private @Nullable Guess guess;
    private boolean guessConfirmed;

    private record Guess(String mark, BadInputException refusal) {}

    NumberColumn(Column column, Cells cells) {
        this.column = column;
        this.cells = cells;
        field = cells.field(column);
    }

    Column column() {
        return column;
    }

    boolean isEmpty() {
        return field.isEmpty();
    }

    /** A count or an id. Of a shape such as {@code 32[19]} it takes the padded size. */
    long whole() {
        long bare = bare(true);
        double value = bare == NOT_BARE ? parse(withoutBracket(field.text()), true) : (double) bare;
        if (!(value >= 0 && value <= Key.MAX_TILES && value == Math.rint(value))) {
            throw refusal("is not a whole number from 0 to " + Key.MAX_TILES);
        }
        return (long) value;
    }

    /** With {@code exact}, a number that a spreadsheet has rounded is refused. */
    double real(boolean exact) {
        long bare = bare(false);
        return bare == NOT_BARE ? parse(field.text(), exact) : (double) bare;
    }

    /** Call it after the last line. */
    void finish() {
        if (guess != null && !guessConfirmed) {
            throw guess.refusal();
        }
    }

    /** The cell as the profiler writes it, in digits alone. Nearly every number is one, so no text is made of it. */
    private long bare(boolean upToBracket) {
        int length = field.byteCount();
        long value = 0;
        int digits = 0;
        for (; digits < length; digits++) {
            byte character = field.byteAt(digits);
            if (character == '[' && upToBracket) {
                break;
            }
            if (character < '0' || character > '9' || digits == MOST_BARE_DIGITS) {
                return NOT_BARE;
            }
            value = value * 10 + (character - '0');
        }
        // A column written with three decimals would have no bare number.
        guessConfirmed |= digits > 0;
        return digits > 0 ? value : NOT_BARE;
    }

    private static String withoutBracket(String text) {
        int bracket = text.indexOf('[');
        return bracket > 0 ? text.substring(0, bracket).strip() : text;
    }

    private double parse(String text, boolean exact) {
        if (BARE.matcher(text).matches()) {
            guessConfirmed = true;
            return (double) Long.parseLong(text);
        }
        if (text.length() > MOST_CHARS) {
            throw refusal("is not a number");
        }
        if (text.matches("[-−].+|\\(.+\\)")) {
            return -unsigned(text.substring(1, text.length() - (text.startsWith("(") ? 1 : 0)), exact);
        }
        return unsigned(text.startsWith("+") ? text.substring(1) : text, exact);
    }

    private double unsigned(String text, boolean exact) {
        Matcher either = EITHER.matcher(text);
        if (either.matches() && !either.group(1).equals(decimalMark)) {
            if (guess == null) {
                guess = new Guess(either.group(1), refusal("could have thousands or decimals"));
            }
            guessConfirmed |= !either.group(2).equals("000") || !decimalMark.isEmpty();
            return Double.parseDouble(text.replace(either.group(1), ""));
        }
        Matcher grouped = GROUPED.matcher(text);
        if (!either.matches() && grouped.matches()) {
            guessConfirmed = true;
            String fraction = Objects.requireNonNullElse(grouped.group("fraction"), "0");
            return Double.parseDouble(grouped.group(1).replace(grouped.group("mark"), "") + "." + fraction);
        }
        Matcher decimal = DECIMAL.matcher(text);
        if (decimal.matches() && text.matches("[.,]?\\d.*")) {
            return decimal(text, decimal, exact);
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "infinity" -> Double.POSITIVE_INFINITY;
            default -> throw refusal("is not a number");
        };
    }

    private double decimal(String text, Matcher parts, boolean exact) {
        BigDecimal value = new BigDecimal(text.replace(',', '.'));
        if (exact && value.scale() < 0) {
            throw refusal("has lost its last digits to a spreadsheet's rounding");
        }
        if (parts.group("mark") != null && parts.group("exponent") == null) {
            decimalMark = parts.group("mark");
            if (guess != null && guess.mark().equals(decimalMark)) {
                throw guess.refusal();
            }
        }
        return value.doubleValue();
    }

    private BadInputException refusal(String cause) {
        return cells.refusal(column.title + " " + BadInputException.quote(field.text()) + " " + cause + REMEDY);
    }
}
