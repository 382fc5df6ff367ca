package io.ttcensus.agent.io;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;

/** Reports how many bytes have been read. */
final class ProgressStream extends FilterInputStream {
    private final LongConsumer progress;
    private long total;

    ProgressStream(InputStream in, LongConsumer progress) {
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
