package io.ttcensus.agent.source.profile;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import io.ttcensus.agent.io.BadInputException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Has FastCSV split the lines, keeps their wanted cells, and refuses those that are over a limit. */
final class CsvLines extends CsvCallbackHandler<Cells> {
    private static final int MOST_CELL_CHARS = 1 << 20;
    private static final int MOST_LINE_CHARS = 4 << 20;
    private static final int GROUP_CHARS = ",000".length();

    private final Ending text;
    private final long linesAbove;
    private final char separator;
    private final @Nullable Column[] columns;
    private final Cells cells;
    private int count;
    private int chars;
    private boolean spansLines;
    private boolean endsEmpty;

    /** {@code text} starts at the header line. */
    CsvLines(Reader text, Header header, Cells cells) {
        this.text = new Ending(text);
        linesAbove = header.line() - 1L;
        separator = header.separator();
        columns = header.columns().stream().map(column -> column.orElse(null)).toArray(Column[]::new);
        this.cells = cells;
    }

    /** Puts each line into the cells, and then runs {@code action}. */
    void forEach(Runnable action) throws IOException {
        try (CsvReader<Cells> csv = CsvReader.builder()
                .fieldSeparator(separator)
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(2 * MOST_CELL_CHARS)
                .build(this, text)) {
            csv.forEach(_ -> action.run());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            throw explain(e);
        }
    }

    /** Whether a quoted cell of the current line holds a line break. */
    boolean spansLines() {
        return spansLines;
    }

    boolean endsWithEmptyCell() {
        return endsEmpty;
    }

    /** The parser meets the end of the file only while it reads a last line that has no line break. */
    boolean lacksLineBreak() {
        return text.ended && !isLineBreak(text.last);
    }

    @Override
    protected void beginRecord(long startingLine) {
        cells.begin(linesAbove + startingLine);
        count = 0;
        chars = 0;
        spansLines = false;
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
        chars += length;
        if (length > MOST_CELL_CHARS) {
            throw cellTooLong();
        }
        if (chars > MOST_LINE_CHARS || count == Cells.MOST_COLUMNS) {
            throw cells.refusal("it has over " + MOST_LINE_CHARS + " characters or " + Cells.MOST_COLUMNS
                    + " cells: look for line breaks that were lost");
        }
        Column column = count < columns.length ? columns[count] : null;
        if (column != null && length > 0) {
            cells.set(column, new String(buffer, offset, length));
        } else if (length > 2 * GROUP_CHARS && endsInTwoGroups(buffer, offset + length)) {
            cells.groupedElsewhere().add(new String(buffer, offset, length));
        }
        endsEmpty = length == 0 || (length == 1 && buffer[offset] == ' ');
        for (int i = offset; quoted && i < offset + length; i++) {
            spansLines |= isLineBreak(buffer[i]);
        }
        count++;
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
        return cells;
    }

    private BadInputException explain(CsvParseException failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof BadInputException refusal) {
            return refusal;
        }
        return String.valueOf(cause.getMessage()).contains("maximum buffer size")
                ? cellTooLong()
                : cells.refusal(
                        "its quotes do not pair up: mend the line, or pass the profile as the profiler wrote it");
    }

    private BadInputException cellTooLong() {
        return cells.refusal(
                "a cell has over " + MOST_CELL_CHARS + " characters: look for a quote that is never closed");
    }

    private static boolean endsInTwoGroups(char[] buffer, int end) {
        char mark = buffer[end - GROUP_CHARS];
        return (mark == '.' || mark == ',') && buffer[end - 2 * GROUP_CHARS] == mark;
    }

    private static boolean isLineBreak(char character) {
        return character == '\n' || character == '\r';
    }

    /** Sees whether the parser has asked for more than there is, and what it was given last. */
    private static final class Ending extends FilterReader {
        boolean ended;
        char last;

        Ending(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] buffer, int start, int length) throws IOException {
            int read = super.read(buffer, start, length);
            ended = read < 0;
            if (read > 0) {
                last = buffer[start + read - 1];
            }
            return read;
        }
    }
}
