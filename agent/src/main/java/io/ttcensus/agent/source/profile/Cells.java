package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** The current line's wanted cells. The others, which are most of the file, are only counted. */
final class Cells {
    static final int MOST_COLUMNS = 16_384;

    private final Path file;
    private final int lastWantedPlace;
    private final Map<Column, Field> byColumn = new EnumMap<>(Column.class);
    private final Field[] fields;
    private long line;
    private int count;
    private boolean spansLines;
    private boolean lacksLineBreak;

    Cells(Path file, Header header) {
        this.file = file;
        lastWantedPlace = Arrays.stream(header.wantedPlaces()).max().orElse(-1);
        for (Column column : Column.values()) {
            byColumn.put(column, new Field());
        }
        fields = byColumn.values().toArray(Field[]::new);
    }

    void begin(long number) {
        line = number;
        for (Field field : fields) {
            field.clear();
        }
    }

    void end(int count, boolean spansLines, boolean lacksLineBreak) {
        this.count = count;
        this.spansLines = spansLines;
        this.lacksLineBreak = lacksLineBreak;
    }

    /** The same one for every line. It is empty where the file or the line lacks the column. */
    Field field(Column column) {
        return Objects.requireNonNull(byColumn.get(column));
    }

    String get(Column column) {
        return field(column).text();
    }

    boolean isEmpty(Column column) {
        return field(column).isEmpty();
    }

    long line() {
        return line;
    }

    int count() {
        return count;
    }

    /** Whether the line reached every wanted column, and went on past the last. */
    boolean passedAllWanted() {
        return count - 1 > lastWantedPlace;
    }

    /** Whether a quoted cell holds a line break. */
    boolean spansLines() {
        return spansLines;
    }

    /** Whether the file ends in this line, and not with a line break. */
    boolean lacksLineBreak() {
        return lacksLineBreak;
    }

    BadInputException refusal(String causeAndRemedy) {
        return new BadInputException(file + " line " + line + ": " + causeAndRemedy);
    }
}
