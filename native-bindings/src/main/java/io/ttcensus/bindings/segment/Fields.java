package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.BadSegmentException.require;

import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Reads an image's fields, and refuses those that no probe could have written. */
final class Fields {
    /** The limit for all of a segment's counts together. It is far above any real sum, and a thousandth of what would overflow. */
    private static final long MAX_COUNT = 1L << 53;

    private static final BigInteger MAX_FEMTOS_EACH =
            Elapsed.FEMTOS_PER_SECOND.multiply(BigInteger.valueOf((long) Limits.MAX_SECONDS));

    private final Image image;
    private long counted;

    Fields(Image image) {
        this.image = image;
    }

    static int counterAt(int record, int index) {
        return record + SegmentLayout.BLOCK_COPIES + index * Long.BYTES;
    }

    <T> T follow(Records<T> records, int field) throws BadSegmentException {
        T record = records.get(image.int32(field));
        require(record != null, "a record refers to one that is not there");
        return Objects.requireNonNull(record);
    }

    Histogram histogram(int record, int buckets) throws BadSegmentException {
        return histogramAt(record + SegmentLayout.COUNTS_COUNTS, buckets);
    }

    Histogram histogramAt(int first, int buckets) throws BadSegmentException {
        long[] counts = new long[buckets];
        for (int i = 0; i < buckets; i++) {
            counts[i] = count(first + i * Long.BYTES);
        }
        return Histogram.of(counts);
    }

    long count(int offset) throws BadSegmentException {
        long count = image.word(offset);
        require(count >= 0 && count <= MAX_COUNT - counted, "a count is impossible");
        counted += count;
        return count;
    }

    double sum(int offset) throws BadSegmentException {
        double sum = Double.longBitsToDouble(image.word(offset));
        require(sum >= 0 && sum < 1e300, "a sum is impossible");
        return sum;
    }

    Object counter(int offset, StepCounter.Unit unit) throws BadSegmentException {
        return switch (unit) {
            case COUNT -> count(offset);
            case TIME -> nanos(offset);
            case REAL -> sum(offset);
        };
    }

    long natural(int offset) throws BadSegmentException {
        require(image.word(offset) >= 0, "a time is impossible");
        return image.word(offset);
    }

    Elapsed nanos(int offset) throws BadSegmentException {
        return Elapsed.ofNanos(natural(offset));
    }

    /** A sum over many users' waits, which after years of load can need all 64 bits. */
    Elapsed unsignedNanos(int offset) {
        return new Elapsed(femtos(offset).femtos().multiply(Elapsed.ofNanos(1).femtos()));
    }

    /** Converts a moment on the writer's monotonic clock to this process's. They differ between time namespaces. */
    long onOwnClock(long nanos) {
        return nanos - image.word(SegmentLayout.HEADER_MONOTONIC_OFFSET_NANOS) + TimeNamespace.OFFSET_NANOS;
    }

    Elapsed femtos(int offset) {
        long femtos = image.word(offset);
        return femtos >= 0 ? Elapsed.ofFemtos(femtos) : new Elapsed(new BigInteger(Long.toUnsignedString(femtos)));
    }

    Elapsed time(int low, int high, long samples) throws BadSegmentException {
        // A time that fits in a long is below the limit for a single sample.
        if (samples > 0 && image.word(high) == 0 && image.word(low) >= 0) {
            return Elapsed.ofFemtos(image.word(low));
        }
        BigInteger femtos = new BigInteger(
                1,
                ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(image.word(high))
                        .putLong(image.word(low))
                        .array());
        require(femtos.compareTo(MAX_FEMTOS_EACH.multiply(BigInteger.valueOf(samples))) <= 0, "a time is impossible");
        return new Elapsed(femtos);
    }
}
