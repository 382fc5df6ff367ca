package io.ttcensus.agent.http;

import io.ttcensus.agent.io.FastGzip;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;

/**
 * A complete response that waits for its client. The body is always stored gzipped, in about a twentieth of the memory.
 * Netty's compressor is not used: it needs the whole body uncompressed until it is sent, and runs on the event loop.
 */
final class Answer {
    static final int CHUNK_BYTES = 32 << 10;

    final int status;
    final String contentType;
    final byte[] gzipped;
    final long plainLength;

    Answer(Page.Reply reply) {
        status = reply.status();
        contentType = reply.contentType();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (FastGzip out = new FastGzip(bytes)) {
            reply.body().writeTo(out);
            out.finish();
            plainLength = out.plainLength();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        gzipped = bytes.toByteArray();
    }

    InputStream open(boolean gzip) {
        InputStream stored = new ByteArrayInputStream(gzipped);
        try {
            return gzip ? stored : new Gunzip(stored);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Gunzip extends GZIPInputStream {
        Gunzip(InputStream in) throws IOException {
            super(in, CHUNK_BYTES);
        }

        /** Netty sizes each chunk by this, and the inherited method never returns more than 1. */
        @Override
        public int available() {
            return (int) Math.min(CHUNK_BYTES, plainLength - inf.getBytesWritten());
        }
    }
}
