package io.ttcensus.agent.io;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Compresses at the quickest level, which does nearly as well as any on JSON and on scrapes. */
public final class FastGzip extends GZIPOutputStream {
    private static final int BUFFER_BYTES = 8 << 10;

    public FastGzip(OutputStream out) throws IOException {
        super(out, BUFFER_BYTES);
        def.setLevel(Deflater.BEST_SPEED);
    }

    public long plainLength() {
        return def.getBytesRead();
    }
}
