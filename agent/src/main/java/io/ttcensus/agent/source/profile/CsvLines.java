package io.ttcensus.agent.source.profile;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Splits lines with FastCSV, keeps the cells of the columns that are read, and refuses a line that is too large. */
final class CsvLines extends AbstractBaseCsvCallbackHandler<Cells> {
    private static final int MAX_CELL_CHARS = 1 << 20;
    private static final int MAX_LINE_CHARS = 4 << 20;

    private final TextFile file;
    private final Header header;
    private final EndWatcher text;
    private final @Nullable Column[] columns;
    private final Cells cells;
    private int chars;
    private boolean spansLines;
    private boolean endsEmpty;
    private final int lastWantedIndex;
    private @Nullable BadInputException firstLongLine;
    private boolean anyUsualLine;

    CsvLines(TextFile file, Header header, Cells cells) throws IOException {
        this.file = file;
        this.header = header;
        text = new EndWatcher(file.from(header.offset()));
        columns = header.columns().stream().map(column -> column.orElse(null)).toArray(Column[]::new);
        this.cells = cells;
        lastWantedIndex = header.lastWantedIndex();
    }

    /** Puts each line below the header into the cells, and then runs {@code action}. */
    void forEach(Runnable action) throws IOException {
        try (CsvReader<Cells> csv = CsvReader.builder()
                .fieldSeparator(header.separator())
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(2 * MAX_CELL_CHARS)
                .build(this, text)) {
            csv.stream().skip(1).forEach(_ -> action.run());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            throw explain(e);
        }
    }

    /** Likewise, but it refuses a quote that is never closed, and leaves out a last line that is cut off. */
    void forEachWhole(Runnable action, Consumer<String> warnings) throws IOException {
        forEach(() -> {
            if (spansLines && getFieldCount() < columns.length) {
                throw cells.refusal("a quote opens here and takes in the lines below: close it or remove it");
            }
            if (isCutOff()) {
                warnings.accept("line " + cells.line() + ", the last, is cut off and was left out");
            } else {
                action.run();
            }
        });
        if (file.isCutOff()) {
            warnings.accept("the compressed file is cut off; what came before was used");
        }
    }

    /** Whether the line repeats the header, as where files were joined. A header with other columns is refused. */
    boolean isHeaderAgain() {
        // A line of totals may be called "Total", which is spelt like that title.
        boolean isHeader = Column.titled(cells.get(header.nameColumn()))
                .filter(title -> title != Column.SHARE)
                .isPresent();
        if (isHeader
                && !header.wanted().stream()
                        .allMatch(column -> Column.titled(cells.get(column)).equals(Optional.of(column)))) {
            throw cells.refusal("a second profile with other columns starts here: pass each by itself");
        }
        return isHeader;
    }

    /**
     * Some programs drop a line's empty last cells, and some end every line with a separator. If only some lines have one
     * cell too many, a cell contains a separator, as in {@code 175,104}.
     */
    void checkCellCount() {
        int count = getFieldCount();
        if (count == columns.length + 1 && endsEmpty) {
            firstLongLine = firstLongLine == null ? wrongCellCount() : firstLongLine;
        } else if (count > columns.length || (count < columns.length && count - 1 <= lastWantedIndex)) {
            throw wrongCellCount();
        } else {
            anyUsualLine = true;
        }
        if (anyUsualLine && firstLongLine != null) {
            throw firstLongLine;
        }
    }

    private BadInputException wrongCellCount() {
        return cells.refusal("it has " + getFieldCount() + " cells and the header " + columns.length
                + ": fix the line, or save the file with quotes around cells that hold the separator");
    }

    /** The parser reaches the end of the file during a line only if that is the last and has no line break. */
    boolean isCutOff() {
        return text.ended && !isLineBreak(text.last) && (getFieldCount() < columns.length || file.isCutOff());
    }

    @Override
    protected void handleBegin(long startingLine) {
        cells.begin(header.line() - 1L + startingLine);
        chars = 0;
        spansLines = false;
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
        chars += length;
        if (length > MAX_CELL_CHARS) {
            throw cellTooLong();
        }
        if (chars > MAX_LINE_CHARS || index == Cells.MAX_COLUMNS) {
            throw cells.refusal("it has over " + MAX_LINE_CHARS + " characters or " + Cells.MAX_COLUMNS
                    + " cells: look for line breaks that were lost");
        }
        Column column = index < columns.length ? columns[index] : null;
        if (column != null && length > 0) {
            cells.set(column, new String(buffer, offset, length));
        }
        endsEmpty = length == 0 || (length == 1 && buffer[offset] == ' ');
        for (int i = offset; quoted && i < offset + length; i++) {
            spansLines |= isLineBreak(buffer[i]);
        }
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
                        "its quotes do not pair up: fix the line, or pass the profile as the profiler wrote it");
    }

    private BadInputException cellTooLong() {
        return cells.refusal(
                "a cell has over " + MAX_CELL_CHARS + " characters: look for a quote that is never closed");
    }

    private static boolean isLineBreak(char character) {
        return character == '\n' || character == '\r';
    }

    /** Records whether the parser has reached the end of the file, and the last character that it read. */
    private static final class EndWatcher extends FilterReader {
        boolean ended;
        char last;

        EndWatcher(Reader in) {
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
