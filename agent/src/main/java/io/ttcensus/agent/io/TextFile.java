package io.ttcensus.agent.io;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;

/** A text file as a stream of characters or of their bytes: gzip or not, UTF-8 or UTF-16, with or without a byte order mark. */
public final class TextFile implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int HEAD_CHARS = 1 << 18;
    private static final int MOST_BYTES_PER_CHAR = 3;

    private final Path path;
    private final Charset charset;
    private final byte[] headBytes;
    private final InputStream afterHead;
    private final int byteOrderMarkChars;
    private final String head;
    private boolean cutOff;

    private TextFile(Path path, InputStream raw) throws IOException {
        this.path = path;
        InputStream bytes = new BufferedInputStream(raw, BUFFER_BYTES);
        if (start(bytes).startsWith("\u001f\u008b")) {
            bytes = new BufferedInputStream(new UntilCutOff(new GZIPInputStream(bytes, BUFFER_BYTES)), BUFFER_BYTES);
        }
        charset = charsetOf(start(bytes));
        headBytes = bytes.readNBytes(HEAD_CHARS * MOST_BYTES_PER_CHAR);
        afterHead = bytes;
        String text = new String(headBytes, charset);
        byteOrderMarkChars = text.startsWith("\uFEFF") ? 1 : 0;
        head = text.substring(byteOrderMarkChars, Math.min(text.length(), HEAD_CHARS));
    }

    /** {@code progress} is told the number of the file's bytes read so far. */
    public static TextFile open(Path path, LongConsumer progress) throws IOException {
        InputStream raw = new Counting(Files.newInputStream(path), progress);
        try {
            return new TextFile(path, raw);
        } catch (IOException | RuntimeException e) {
            raw.close();
            throw e;
        }
    }

    public Path path() {
        return path;
    }

    /** The first 256K characters, for telling what the file is. */
    public String head() {
        return head;
    }

    /** The text from {@code offset} in the head to the end of the file. There is one pass. */
    public Reader from(int offset) {
        return new InputStreamReader(bytesFrom(offset), charset);
    }

    /** The same text as {@link #from} gives, not decoded. */
    public InputStream bytesFrom(int offset) {
        ByteBuffer bytes = ByteBuffer.wrap(headBytes);
        // Only the decoder knows how many bytes it took for a character that was malformed.
        charset.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .decode(bytes, CharBuffer.allocate(byteOrderMarkChars + offset), false);
        return new SequenceInputStream(
                new ByteArrayInputStream(headBytes, bytes.position(), bytes.remaining()), afterHead);
    }

    public boolean isUtf8() {
        return charset.equals(StandardCharsets.UTF_8);
    }

    /** Once it has been read to the end: whether it was a gzip file that stopped short. */
    public boolean isCutOff() {
        return cutOff;
    }

    @Override
    public void close() throws IOException {
        afterHead.close();
    }

    /** The first bytes, one to a character. */
    private static String start(InputStream bytes) throws IOException {
        bytes.mark(8);
        String start = new String(bytes.readNBytes(8), StandardCharsets.ISO_8859_1);
        bytes.reset();
        return start;
    }

    private Charset charsetOf(String start) {
        if (start.startsWith("PK\3\4") || start.startsWith("\u00d0\u00cf\u0011\u00e0")) {
            throw new BadInputException(path + " is a workbook or a zip archive: save or unpack the sheet as CSV");
        }
        if (start.startsWith("\u00ff\u00fe\0\0") || start.startsWith("\0\0\u00fe\u00ff")) {
            throw new BadInputException(path + " is in UTF-32: save it as UTF-8");
        }
        if (start.startsWith("\u00ff\u00fe") || start.matches("(?s)([^\0]\0){2}.*")) {
            return StandardCharsets.UTF_16LE;
        }
        if (start.startsWith("\u00fe\u00ff") || start.matches("(?s)(\0[^\0]){2}.*")) {
            return StandardCharsets.UTF_16BE;
        }
        return StandardCharsets.UTF_8;
    }

    /** Ends a gzip stream where its file does, so that what came before can still be used. */
    private final class UntilCutOff extends FilterInputStream {
        UntilCutOff(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] buffer, int start, int length) throws IOException {
            try {
                return cutOff ? -1 : super.read(buffer, start, length);
            } catch (EOFException e) {
                cutOff = true;
                return -1;
            }
        }
    }

    private static final class Counting extends FilterInputStream {
        private final LongConsumer progress;
        private long total;

        Counting(InputStream in, LongConsumer progress) {
            super(in);
            this.progress = progress;
        }

        @Override
        public int read(byte[] buffer, int start, int length) throws IOException {
            int count = super.read(buffer, start, length);
            total += Math.max(count, 0);
            progress.accept(total);
            return count;
        }

        /** A pipe's channel would seek to answer this, and fail. */
        @Override
        public int available() {
            return 0;
        }
    }
}
