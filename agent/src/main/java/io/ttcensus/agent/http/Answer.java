package io.ttcensus.agent.http;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A whole reply, waiting for its client. A large one waits gzipped, in about a twentieth of the memory, and is unpacked
 * piece by piece for a client that does not take gzip. So no page, and no census, is ever held up by a slow client.
 */
final class Answer {
    static final int PIECE_BYTES = 32 << 10;
    private static final int LEAST_GZIP_BYTES = 256;

    final int status;
    final String contentType;
    /** Whether it is sent so. */
    final boolean isGzipped;
    /** As it is sent. */
    final long length;

    final long heldBytes;

    private final Pieces held;
    private final boolean needsUnpacking;

    /** Above {@code mostPlainBytes} it is held gzipped, whatever the client takes. */
    Answer(Page.Reply reply, boolean takesGzip, long mostPlainBytes) {
        Packer packer = new Packer(takesGzip ? LEAST_GZIP_BYTES : mostPlainBytes);
        try (packer) {
            reply.body().writeTo(packer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        status = reply.status();
        contentType = reply.contentType();
        held = packer.pieces;
        heldBytes = held.bytes;
        isGzipped = packer.isPacking() && takesGzip;
        needsUnpacking = packer.isPacking() && !takesGzip;
        length = isGzipped ? heldBytes : packer.plainBytes;
    }

    static Answer of(Page.Reply small) {
        return new Answer(small, false, Long.MAX_VALUE);
    }

    InputStream open() throws IOException {
        return needsUnpacking ? new GZIPInputStream(held.open(), PIECE_BYTES) : held.open();
    }

    /** Bytes in small arrays, which need no copying to grow and no long stretch of free heap. */
    private static final class Pieces extends OutputStream {
        private final List<byte[]> full = new ArrayList<>();
        private final ByteArrayOutputStream last = new ByteArrayOutputStream();
        private long bytes;

        @Override
        public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] from, int start, int count) {
            for (int done = 0; done < count; ) {
                int part = Math.min(count - done, PIECE_BYTES - last.size());
                last.write(from, start + done, part);
                done += part;
                if (last.size() == PIECE_BYTES) {
                    full.add(last.toByteArray());
                    last.reset();
                }
            }
            bytes += count;
        }

        InputStream open() {
            return new SequenceInputStream(
                    Collections.enumeration(Stream.concat(full.stream(), Stream.of(last.toByteArray()))
                            .map(ByteArrayInputStream::new)
                            .toList()));
        }
    }

    /** Keeps what is written as it is until there is too much, and then all of it gzipped. */
    private static final class Packer extends OutputStream {
        private final long mostPlainBytes;
        private Pieces pieces = new Pieces();
        private OutputStream out = pieces;
        private long plainBytes;

        Packer(long mostPlainBytes) {
            this.mostPlainBytes = mostPlainBytes;
        }

        boolean isPacking() {
            return plainBytes > mostPlainBytes;
        }

        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] from, int start, int count) throws IOException {
            boolean wasPacking = isPacking();
            plainBytes += count;
            if (isPacking() && !wasPacking) {
                InputStream soFar = pieces.open();
                pieces = new Pieces();
                out = new BufferedOutputStream(new FastGzip(pieces), PIECE_BYTES);
                soFar.transferTo(out);
            }
            out.write(from, start, count);
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, PIECE_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
