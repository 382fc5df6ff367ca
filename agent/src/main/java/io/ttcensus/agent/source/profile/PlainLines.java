package io.ttcensus.agent.source.profile;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Splits lines of UTF-8 as the profiler writes them, eight bytes at a time and without decoding them. At the first line
 * that takes more care it leaves the rest of the file to {@link CsvLines}: one with a quote, one that may be over a
 * limit, or a last one without a line break.
 */
final class PlainLines {
    /** Below every limit on characters, so that a line which fits is within them. */
    static final int BUFFER_BYTES = 1 << 18;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    private static final long LOW_BITS = 0x7f * EACH_BYTE;
    private static final long QUOTES = '"' * EACH_BYTE;

    private final InputStream in;
    private final Header header;
    private final Cells cells;
    private final long separators;
    private final int[] places;
    private final Field[] fields;
    /** A quote follows the bytes that were read, so that a scan needs no other check for their end. */
    private final byte[] buffer;

    private final int[] cellEnds = new int[Cells.MOST_COLUMNS + Long.BYTES];
    private int count;
    private int position;
    private int limit;
    private long nextLine;

    /** {@code in} starts at the header line. */
    PlainLines(InputStream in, Header header, Cells cells, int bufferBytes) {
        this.in = in;
        this.header = header;
        this.cells = cells;
        separators = header.separator() * EACH_BYTE;
        places = header.wantedPlaces();
        fields = Arrays.stream(places)
                .mapToObj(place -> cells.field(header.columns().get(place).orElseThrow()))
                .toArray(Field[]::new);
        nextLine = header.line();
        buffer = new byte[bufferBytes + Long.BYTES];
        buffer[limit] = '"';
    }

    /** Puts each line into the cells, and then runs {@code action}. */
    void forEach(Runnable action) throws IOException {
        while (nextPlain()) {
            action.run();
        }
        if (position < limit) {
            InputStream rest =
                    new SequenceInputStream(new ByteArrayInputStream(buffer, position, limit - position), in);
            new CsvLines(new InputStreamReader(rest, StandardCharsets.UTF_8), nextLine, header, cells).forEach(action);
        }
    }

    private boolean nextPlain() throws IOException {
        int end = scan();
        // A line feed may follow a carriage return.
        while (end == limit || (buffer[end] == '\r' && end + 1 == limit)) {
            if (!refill()) {
                return false;
            }
            end = scan();
        }
        if (buffer[end] == '"' || count > Cells.MOST_COLUMNS) {
            return false;
        }
        publish();
        position = end + (buffer[end] == '\r' && buffer[end + 1] == '\n' ? 2 : 1);
        return true;
    }

    /** Notes where cells end. Returns the index of the first line break or quote, unless they are too many first. */
    private int scan() {
        int found = 0;
        int at = position;
        for (; found < Cells.MOST_COLUMNS; at += Long.BYTES) {
            long word = (long) WORDS.get(buffer, at);
            if (isInsideCell(word)) {
                continue;
            }
            long stops = matches(word, '\n' * EACH_BYTE) | matches(word, '\r' * EACH_BYTE) | matches(word, QUOTES);
            long beforeStop = (stops - 1) & ~stops;
            for (long ends = matches(word, separators) & beforeStop; ends != 0; ends &= ends - 1) {
                cellEnds[found++] = at + firstByte(ends);
            }
            if (stops != 0) {
                at += firstByte(stops);
                break;
            }
        }
        cellEnds[found] = at;
        count = found + 1;
        return at;
    }

    /** Most words are, and this costs less than finding out which of their bytes match. */
    private boolean isInsideCell(long word) {
        long borrows =
                ((word ^ separators) - EACH_BYTE) | ((word ^ QUOTES) - EACH_BYTE) | (word - ('\r' + 1) * EACH_BYTE);
        return (borrows & ~word & ~LOW_BITS) == 0;
    }

    /** The top bit of each byte in which the two are equal. No carry crosses into the next byte. */
    private static long matches(long word, long pattern) {
        long difference = word ^ pattern;
        return ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
    }

    private static int firstByte(long matches) {
        return Long.numberOfTrailingZeros(matches) >>> 3;
    }

    private void publish() {
        cells.begin(nextLine++);
        for (int i = 0; i < places.length && places[i] < count; i++) {
            int place = places[i];
            fields[i].set(buffer, place == 0 ? position : cellEnds[place - 1] + 1, cellEnds[place]);
        }
        cells.end(count, false, false);
    }

    /** Returns false at the end of the file, and where one line fills the buffer. */
    private boolean refill() throws IOException {
        limit -= position;
        System.arraycopy(buffer, position, buffer, 0, limit);
        position = 0;
        int read = in.readNBytes(buffer, limit, buffer.length - Long.BYTES - limit);
        limit += read;
        buffer[limit] = '"';
        return read > 0;
    }
}
