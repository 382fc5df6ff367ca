package io.ttcensus.agent.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import tools.jackson.core.ErrorReportConfiguration;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.io.ContentReference;
import tools.jackson.core.io.IOContext;
import tools.jackson.core.json.ByteSourceJsonBootstrapper;
import tools.jackson.core.util.BufferRecycler;

/** A file or a pipe as a stream of characters, whose start can be inspected before it is read. */
public final class TextFile implements AutoCloseable {
    private static final int HEAD_CHARS = 1 << 18;

    private final Path path;
    private final UnpackedStream bytes;
    private final PushbackReader text;
    private final String head;

    private TextFile(Path path, UnpackedStream bytes) throws IOException {
        this.path = path;
        this.bytes = bytes;
        text = new PushbackReader(decode(bytes), HEAD_CHARS);
        CharBuffer start = CharBuffer.allocate(HEAD_CHARS);
        int read = 0;
        while (read >= 0 && start.hasRemaining()) {
            read = text.read(start);
        }
        head = start.flip().toString();
        text.unread(start.array(), 0, head.length());
    }

    /** {@code progress} receives the number of the file's bytes read so far. */
    public static TextFile open(Path path, LongConsumer progress) throws IOException {
        InputStream raw = new ProgressStream(Files.newInputStream(path), progress);
        try {
            return new TextFile(path, UnpackedStream.of(raw, path));
        } catch (IOException | RuntimeException e) {
            raw.close();
            throw e;
        }
    }

    public Path path() {
        return path;
    }

    /** The first 256K characters, for detecting the file type. */
    public String head() {
        return head;
    }

    /** The text from {@code offset} in the head to the end of the file. It can be read only once. */
    public Reader from(int offset) throws IOException {
        text.skip(offset);
        return text;
    }

    /** Whether the text is shorter than 256K characters, so that the head is all of it. */
    public boolean fitsInHead() {
        return head.length() < HEAD_CHARS;
    }

    /** Whether it was a truncated gzip file. This is known only after reading to the end. */
    public boolean isCutOff() {
        return bytes.isCutOff();
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }

    /** Jackson tells UTF-8, UTF-16 and UTF-32 apart in any text, and drops a byte order mark. */
    private static Reader decode(InputStream bytes) throws IOException {
        IOContext context = new IOContext(
                StreamReadConstraints.defaults(),
                StreamWriteConstraints.defaults(),
                ErrorReportConfiguration.defaults(),
                new BufferRecycler(),
                ContentReference.unknown(),
                false,
                null);
        try {
            ByteSourceJsonBootstrapper source = new ByteSourceJsonBootstrapper(context, bytes);
            source.detectEncoding();
            return source.constructReader();
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }
}
