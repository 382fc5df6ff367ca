package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The current line's cells in the columns that are read. The other cells, which are most of the file, are not kept. */
final class Cells {
    static final int MAX_COLUMNS = 16_384;

    private final Path file;
    private final String[] texts = new String[Column.count()];
    private final List<Column> filled = new ArrayList<>();
    private long line;

    Cells(Path file) {
        this.file = file;
        Arrays.fill(texts, "");
    }

    void begin(long number) {
        line = number;
        filled.forEach(column -> texts[column.index] = "");
        filled.clear();
    }

    void set(Column column, String text) {
        boolean plain = text.isEmpty() || (isPlain(text.charAt(0)) && isPlain(text.charAt(text.length() - 1)));
        filled.add(column);
        texts[column.index] = plain
                ? text
                : text.replace('\u00a0', ' ')
                        .replace('\u202f', ' ')
                        .replace("\u200b", "")
                        .replace("\ufeff", "")
                        .strip();
    }

    /** The text without surrounding spaces. It is empty where the file or the line lacks the column. */
    String get(Column column) {
        return texts[column.index];
    }

    /** The columns in which this line has a value. */
    List<Column> filled() {
        return filled;
    }

    boolean isEmpty(Column column) {
        return get(column).isEmpty();
    }

    /** A number's text: the padded size of a shape such as {@code 32[19]}, and {@code -5} for an accountant's {@code (5)}. */
    String number(Column column) {
        String text = get(column);
        int bracket = column.content == Column.Content.WHOLE ? text.indexOf('[') : -1;
        if (bracket > 0) {
            return text.substring(0, bracket).strip();
        }
        return text.startsWith("(") && text.endsWith(")") ? "-" + text.substring(1, text.length() - 1) : text;
    }

    /** The 19 of {@code 32[19]}, or 0 where the cell has no such part. */
    long logicalSize(Column column) {
        String text = get(column);
        int bracket = text.indexOf('[');
        try {
            return bracket > 0 && text.endsWith("]") ? Long.parseLong(text, bracket + 1, text.length() - 1, 10) : 0;
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    long line() {
        return line;
    }

    BadInputException refusal(String causeAndRemedy) {
        return new BadInputException(file + " line " + line + ": " + causeAndRemedy);
    }

    BadInputException badNumber(Column column, String cause) {
        return refusal(column.title + " " + BadInputException.quote(get(column)) + " " + cause
                + ": pass the profile as the profiler wrote it, or save the column as plain whole numbers");
    }

    private static boolean isPlain(char character) {
        return character > ' ' && character < 0x7f;
    }
}
