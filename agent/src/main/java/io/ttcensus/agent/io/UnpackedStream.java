package io.ttcensus.agent.io;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** A file's bytes, decompressed if it is gzip. A truncated gzip file ends early without an error, so that its start is usable. */
final class UnpackedStream extends FilterInputStream {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int SIGNATURE_BYTES = 4;

    private boolean cutOff;

    private UnpackedStream(InputStream in) {
        super(in);
    }

    static UnpackedStream of(InputStream raw, Path path) throws IOException {
        InputStream bytes = new BufferedInputStream(raw, BUFFER_BYTES);
        bytes.mark(SIGNATURE_BYTES);
        String signature = new String(bytes.readNBytes(SIGNATURE_BYTES), StandardCharsets.ISO_8859_1);
        bytes.reset();
        if (signature.equals("PK\3\4") || signature.equals("\u00d0\u00cf\u0011\u00e0")) {
            throw new BadInputException(path + " is a workbook or a zip archive: save or unpack the sheet as CSV");
        }
        return new UnpackedStream(
                signature.startsWith("\u001f\u008b") ? new GZIPInputStream(bytes, BUFFER_BYTES) : bytes);
    }

    boolean isCutOff() {
        return cutOff;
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
