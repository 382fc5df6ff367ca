package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.Key;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the current line's numbers however a spreadsheet spelled them, or refuses.
 *
 * <p>{@code 175.104} can be read two ways. A file has one decimal mark, and its other numbers may show which:
 * {@code 896.5} shows a point, {@code 2.345.000} a comma. Where they show none, or both, such a number is refused.
 */
final class Numbers {
    private static final String REMEDY =
            ": pass the profile as the profiler wrote it, or save the column as plain whole numbers";
    private static final int MOST_CHARS = 40;
    private static final int MOST_BARE_DIGITS = 18;
    private static final long NOT_BARE = -1;
    private static final Pattern SIGNED = Pattern.compile("[-−+](.+)|\\((.+)\\)");
    private static final Pattern TWO_WAY = Pattern.compile("[1-9]\\d{0,2}(?<mark>[.,])\\d{3}");
    private static final Pattern GROUPED = Pattern.compile(
            "([1-9]\\d{0,2}(?<mark>[.,'’ _\u00a0\u202f\u2009])(?:\\d{2,3}\\k<mark>)*\\d{3})(?:(?!\\k<mark>)(?<point>[.,])(?<fraction>\\d+))?");
    private static final Pattern DECIMAL =
            Pattern.compile("(?=[.,]?\\d)\\d*(?:(?<point>[.,])\\d*)?(?:[eE][-+]?\\d{1,3})?");
    private static final Map<String, String> OTHER_MARK = Map.of(".", ",", ",", ".");
    private static final List<Column> COLUMNS = Arrays.stream(Column.values())
            .filter(column -> column.content != Column.Content.TEXT)
            .toList();

    private final Cells cells;
    /** Each decimal mark that a number has shown, with the first that did. */
    private final Map<String, String> decimalMarks = new TreeMap<>();

    Numbers(Cells cells) {
        this.cells = cells;
    }

    /**
     * Notes what the line shows of the decimal mark. Returns whether it has a number that can be read two ways, which
     * must not be asked for until every line has been through here.
     */
    boolean learnFromLine() {
        boolean twoWay = false;
        for (Column column : COLUMNS) {
            if (!cells.isEmpty(column) && bare(column) == NOT_BARE) {
                twoWay |= learnFrom(unsigned(spelling(column)), column.content == Column.Content.WHOLE);
            }
        }
        cells.groupedElsewhere().forEach(text -> learnFrom(text, false));
        return twoWay;
    }

    /** A count or an id. Of a shape such as {@code 32[19]} it takes the padded size. */
    long whole(Column column) {
        double value = real(column, true);
        if (!(value >= 0 && value <= Key.MAX_TILES && value == Math.rint(value))) {
            throw refusal(column, "is not a whole number from 0 to " + Key.MAX_TILES);
        }
        return (long) value;
    }

    /** With {@code exact}, a number that a spreadsheet has rounded is refused. */
    double real(Column column, boolean exact) {
        long bare = bare(column);
        if (bare != NOT_BARE) {
            return (double) bare;
        }
        String text = spelling(column);
        if (text.length() > MOST_CHARS) {
            throw refusal(column, "is not a number");
        }
        double size = parse(column, unsigned(text), exact);
        return "-−(".indexOf(text.charAt(0)) < 0 ? size : -size;
    }

    /** The cell as the profiler writes it, in digits alone. Nearly every number is one, so it meets no pattern. */
    private long bare(Column column) {
        String text = cells.get(column);
        long value = 0;
        int digits = 0;
        for (; digits < text.length(); digits++) {
            char character = text.charAt(digits);
            if (character == '[' && column.content == Column.Content.WHOLE) {
                break;
            }
            if (character < '0' || character > '9' || digits == MOST_BARE_DIGITS) {
                return NOT_BARE;
            }
            value = value * 10 + (character - '0');
        }
        return digits > 0 ? value : NOT_BARE;
    }

    private String spelling(Column column) {
        String text = cells.get(column);
        int bracket = column.content == Column.Content.WHOLE ? text.indexOf('[') : -1;
        return bracket > 0 ? text.substring(0, bracket).strip() : text;
    }

    private static String unsigned(String text) {
        Matcher signed = SIGNED.matcher(text);
        return signed.matches() ? Objects.requireNonNullElse(signed.group(1), signed.group(2)) : text;
    }

    private boolean learnFrom(String text, boolean whole) {
        if (text.length() > MOST_CHARS) {
            return false;
        }
        Matcher parts = TWO_WAY.matcher(text);
        boolean twoWay = parts.matches();
        String point = null;
        if (twoWay) {
            // A count of 4.096 has no fraction, but one of 4.000 may be 4.
            point = whole && !text.endsWith("000") ? OTHER_MARK.get(parts.group("mark")) : null;
        } else if (parts.usePattern(GROUPED).matches()) {
            point = OTHER_MARK.getOrDefault(parts.group("mark"), parts.group("point"));
        } else if (parts.usePattern(DECIMAL).matches()) {
            point = parts.group("point");
        }
        if (point != null) {
            decimalMarks.computeIfAbsent(point, _ -> BadInputException.quote(text) + " in line " + cells.line());
        }
        return twoWay;
    }

    private double parse(Column column, String text, boolean exact) {
        Matcher parts = TWO_WAY.matcher(text);
        boolean hasDecimals = parts.matches() && isDecimalMark(parts.group("mark"), column);
        if (!hasDecimals && parts.usePattern(GROUPED).matches()) {
            String fraction = Objects.requireNonNullElse(parts.group("fraction"), "0");
            return Double.parseDouble(parts.group(1).replace(parts.group("mark"), "") + "." + fraction);
        }
        if (parts.usePattern(DECIMAL).matches()) {
            BigDecimal value = new BigDecimal(text.replace(',', '.'));
            if (exact && value.scale() < 0) {
                throw refusal(column, "has lost its last digits to a spreadsheet's rounding");
            }
            return value.doubleValue();
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "infinity" -> Double.POSITIVE_INFINITY;
            default -> throw refusal(column, "is not a number");
        };
    }

    private boolean isDecimalMark(String mark, Column column) {
        if (decimalMarks.size() != 1) {
            String cause = decimalMarks.isEmpty()
                    ? "no other number in the file shows which"
                    : String.join(" and ", decimalMarks.values()) + " disagree on which";
            throw refusal(column, "could have thousands or decimals, and " + cause);
        }
        return decimalMarks.containsKey(mark);
    }

    private BadInputException refusal(Column column, String cause) {
        return cells.refusal(column.title + " " + BadInputException.quote(cells.get(column)) + " " + cause + REMEDY);
    }
}
