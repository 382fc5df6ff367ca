package io.ttcensus.profile;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import io.ttcensus.input.BadInputException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The current line's wanted cells. No text is made of the others, which are most of the file. */
final class Cells extends CsvCallbackHandler<Cells> {
    static final int MOST_COLUMNS = 16_384;
    static final int MOST_CELL_CHARS = 1 << 20;
    static final int MOST_LINE_CHARS = 4 << 20;

    private final Path file;
    private final int linesAbove;
    private final List<Optional<Column>> wanted;
    private final Map<Column, String> texts = new EnumMap<>(Column.class);
    private long line;
    private int count;
    private int chars;
    private boolean spansLines;

    Cells(Path file, Header header) {
        this.file = file;
        linesAbove = header.line() - 1;
        wanted = header.columns();
    }

    /** Without the space around it. Empty where the file or the line lacks the column. */
    String get(Column column) {
        return texts.getOrDefault(column, "");
    }

    long line() {
        return line;
    }

    int count() {
        return count;
    }

    /** Whether the line reached every wanted column, and went on past the last. */
    boolean passedAllWanted() {
        return wanted.stream().skip(count - 1L).allMatch(Optional::isEmpty);
    }

    /** Whether a quoted cell holds a line break. */
    boolean spansLines() {
        return spansLines;
    }

    BadInputException refusal(String causeAndRemedy) {
        return new BadInputException(file + " line " + line + ": " + causeAndRemedy);
    }

    BadInputException cellTooLong() {
        return refusal("a cell has over " + MOST_CELL_CHARS + " characters: look for a quote that is never closed");
    }

    @Override
    protected void beginRecord(long startingLine) {
        line = linesAbove + startingLine;
        count = 0;
        chars = 0;
        spansLines = false;
        texts.clear();
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
        chars += length;
        if (length > MOST_CELL_CHARS) {
            throw cellTooLong();
        }
        if (chars > MOST_LINE_CHARS || count == MOST_COLUMNS) {
            throw refusal("it has over " + MOST_LINE_CHARS + " characters or " + MOST_COLUMNS
                    + " cells: look for line breaks that were lost");
        }
        if (length > 0 && count < wanted.size() && wanted.get(count).isPresent()) {
            texts.put(wanted.get(count).get(), trim(new String(buffer, offset, length)));
        }
        for (int i = offset; quoted && i < offset + length; i++) {
            spansLines |= buffer[i] == '\n' || buffer[i] == '\r';
        }
        count++;
    }

    private static String trim(String text) {
        boolean plain = isPlain(text.charAt(0)) && isPlain(text.charAt(text.length() - 1));
        return plain
                ? text
                : text.replace('\u00a0', ' ')
                        .replace('\u202f', ' ')
                        .replaceAll("[\u200b\ufeff]", "")
                        .strip();
    }

    private static boolean isPlain(char character) {
        return character > ' ' && character < 0x7f;
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return count;
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {}

    @Override
    protected void setEmpty() {
        count = 1;
    }

    @Override
    protected Cells buildRecord() {
        return this;
    }
}
