package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The current line's wanted cells. The others, which are most of the file, are only counted. */
final class Cells {
    static final int MOST_COLUMNS = 16_384;

    private final Path file;
    private final Map<Column, String> texts = new EnumMap<>(Column.class);
    private final List<String> groupedElsewhere = new ArrayList<>();
    private long line;

    Cells(Path file) {
        this.file = file;
    }

    void begin(long number) {
        line = number;
        texts.clear();
        groupedElsewhere.clear();
    }

    void set(Column column, String text) {
        boolean plain = text.isEmpty() || (isPlain(text.charAt(0)) && isPlain(text.charAt(text.length() - 1)));
        texts.put(
                column,
                plain
                        ? text
                        : text.replace('\u00a0', ' ')
                                .replace('\u202f', ' ')
                                .replace("\u200b", "")
                                .replace("\ufeff", "")
                                .strip());
    }

    /** Without the space around it. It is empty where the file or the line lacks the column. */
    String get(Column column) {
        return texts.getOrDefault(column, "");
    }

    boolean isEmpty(Column column) {
        return get(column).isEmpty();
    }

    /** The cells of other columns that look like {@code 1.234.567}, and so may show what the file's marks mean. */
    List<String> groupedElsewhere() {
        return groupedElsewhere;
    }

    long line() {
        return line;
    }

    BadInputException refusal(String causeAndRemedy) {
        return new BadInputException(file + " line " + line + ": " + causeAndRemedy);
    }

    private static boolean isPlain(char character) {
        return character > ' ' && character < 0x7f;
    }
}
