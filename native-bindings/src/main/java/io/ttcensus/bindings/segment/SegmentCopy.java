package io.ttcensus.bindings.segment;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.WritableByteChannel;

/** A segment as one read found it. Written to a file of the same name, it is a valid segment without timelines. */
public final class SegmentCopy {
    /** A direct buffer, because a channel would otherwise allocate and keep one as large as the largest write. */
    private static final ThreadLocal<ByteBuffer> CHUNK =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(128 << 10).order(ByteOrder.nativeOrder()));

    private final Image image;

    SegmentCopy(Image image) {
        this.image = image;
    }

    public void writeTo(WritableByteChannel file) throws IOException {
        ByteBuffer chunk = CHUNK.get();
        for (int at = 0; at < image.bytes(); at += chunk.capacity()) {
            image.copy(at, chunk.clear().limit(Math.min(chunk.capacity(), image.bytes() - at)));
            if (at == 0) {
                chunk.putLong(SegmentLayout.HEADER_FILE_BYTES, image.bytes())
                        .putLong(SegmentLayout.HEADER_HIGH_WATER, image.bytes());
            }
            while (chunk.hasRemaining()) {
                file.write(chunk);
            }
        }
    }
}
