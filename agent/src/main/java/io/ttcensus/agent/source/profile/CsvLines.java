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
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** Splits lines by the whole of CSV's rules, and refuses those that are over a limit. */
final class CsvLines extends CsvCallbackHandler<Cells> {
    private static final int MOST_CELL_CHARS = 1 << 20;
    private static final int MOST_LINE_CHARS = 4 << 20;

    private final Ending text;
    private final long linesAbove;
    private final char separator;
    private final List<Optional<Column>> columns;
    private final Cells cells;
    private int count;
    private int chars;
    private boolean spansLines;

    /** {@code text} starts at the line with the number {@code firstLine}. */
    CsvLines(Reader text, long firstLine, Header header, Cells cells) {
        this.text = new Ending(text);
        linesAbove = firstLine - 1;
        separator = header.separator();
        columns = header.columns();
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
        if (length > 0 && count < columns.size() && columns.get(count).isPresent()) {
            byte[] utf8 = new String(buffer, offset, length).getBytes(StandardCharsets.UTF_8);
            cells.field(columns.get(count).get()).set(utf8, 0, utf8.length);
        }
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
        // The parser meets the end of the file only while it reads a last line that has no line break.
        cells.end(count, spansLines, text.ended && !isLineBreak(text.last));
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
