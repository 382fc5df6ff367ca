package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.Key;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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
    private static final int LEAST_GROUPED = 1000;
    private static final long NOT_BARE = -1;
    private static final Pattern SIGNED = Pattern.compile("[-−+](.+)|\\((.+)\\)");
    private static final Pattern TWO_WAY = Pattern.compile("[1-9]\\d{0,2}(?<mark>[.,])\\d{3}");
    private static final Pattern GROUPED = Pattern.compile(
            "([1-9]\\d{0,2}(?<mark>[.,'’ _\u00a0\u202f\u2009])(?:\\d{2,3}\\k<mark>)*\\d{3})(?:(?!\\k<mark>)(?<point>[.,])(?<fraction>\\d+))?");
    private static final Pattern DECIMAL =
            Pattern.compile("(?=[.,]?\\d)\\d*(?:(?<point>[.,])\\d*)?(?:[eE][-+]?\\d{1,3})?");
    private static final Map<String, String> OTHER_MARK = Map.of(".", ",", ",", ".");

    private final Cells cells;
    /** Each decimal mark that a number has shown, with the first that did. */
    private final Map<String, String> decimalMarks = new TreeMap<>();

    private final Set<Column> withShortBare = new HashSet<>();
    private final Set<Column> withLongBare = new HashSet<>();
    private final Set<Round> rounds = new HashSet<>();

    /** A column has a number such as {@code 50.000}. */
    private record Round(Column column, String mark) {}

    Numbers(Cells cells) {
        this.cells = cells;
    }

    /**
     * Notes what the line shows of the decimal mark. Returns whether it has a number that can be read two ways, which
     * must not be asked for until every line has been through here.
     */
    boolean learnFromLine() {
        boolean twoWay = false;
        for (Column column : cells.filled()) {
            if (column.content == Column.Content.TEXT) {
                continue;
            }
            long bare = bare(column);
            if (bare != NOT_BARE) {
                (bare < LEAST_GROUPED ? withShortBare : withLongBare).add(column);
            } else if (!cells.isEmpty(column)) {
                twoWay |= learnFrom(unsigned(spelling(column)), column);
            }
        }
        cells.groupedElsewhere().forEach(this::learnFromOneWay);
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

    private boolean learnFrom(String text, Column column) {
        Matcher twoWay = TWO_WAY.matcher(text);
        if (!twoWay.matches()) {
            learnFromOneWay(text);
            return false;
        }
        boolean round = text.endsWith("000");
        if (column.content == Column.Content.REAL && round) {
            rounds.add(new Round(column, twoWay.group("mark")));
        } else if (column.content == Column.Content.WHOLE && !round) {
            // A count of 4.096 has no fraction, but one of 4.000 may be 4.
            noteDecimalMark(OTHER_MARK.get(twoWay.group("mark")), text);
        }
        return true;
    }

    private void learnFromOneWay(String text) {
        if (text.length() > MOST_CHARS) {
            return;
        }
        Matcher parts = GROUPED.matcher(text);
        if (parts.matches()) {
            noteDecimalMark(OTHER_MARK.getOrDefault(parts.group("mark"), parts.group("point")), text);
        } else if (parts.usePattern(DECIMAL).matches()) {
            noteDecimalMark(parts.group("point"), text);
        }
    }

    private void noteDecimalMark(@Nullable String mark, String text) {
        if (mark != null) {
            decimalMarks.computeIfAbsent(mark, _ -> BadInputException.quote(text) + " in line " + cells.line());
        }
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
        Set<String> shown = decimalMarks.isEmpty() ? shownByRoundNumbers() : decimalMarks.keySet();
        if (shown.size() != 1) {
            String cause = decimalMarks.isEmpty()
                    ? "no other number in the file shows which"
                    : String.join(" and ", decimalMarks.values()) + " disagree on which";
            throw refusal(column, "could have thousands or decimals, and " + cause);
        }
        return shown.contains(mark);
    }

    /** A column that wrote 50 as {@code 50.000} would have no {@code 600}, and one with thousands no {@code 6000}. */
    private Set<String> shownByRoundNumbers() {
        return rounds.stream()
                .filter(round -> withShortBare.contains(round.column()) && !withLongBare.contains(round.column()))
                .map(round -> OTHER_MARK.get(round.mark()))
                .collect(Collectors.toSet());
    }

    private BadInputException refusal(Column column, String cause) {
        return cells.refusal(column.title + " " + BadInputException.quote(cells.get(column)) + " " + cause + REMEDY);
    }
}
