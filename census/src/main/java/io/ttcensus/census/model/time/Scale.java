package io.ttcensus.census.model.time;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A histogram's buckets. Each includes its upper bound, and the last has none. */
public final class Scale {
    /** 1, 2, 5, 10, … from 1 µs to 10 s. */
    public static final Scale DESCRIPTORS = new Scale(LongStream.iterate(1_000, decade -> decade * 10)
            .limit(8)
            .flatMap(decade -> LongStream.of(decade, 2 * decade, 5 * decade))
            .limit(22)
            .toArray());

    /** 32 buckets to each doubling from 2^10 ns to 2^42 ns: a bucket's middle is within 1.6% of all that it holds. */
    public static final Scale STEPS = new Scale(IntStream.rangeClosed(0, 32 * 32)
            .mapToLong(index -> (32L + index % 32) << (5 + index / 32))
            .toArray());

    /** Some of the bounds of {@link #STEPS}: four to each doubling from 2 ms to 2 s, and then one, up to 69 s. */
    public static final Scale TOKENS = new Scale(IntStream.rangeClosed(11 * 32, 26 * 32)
            .filter(index -> index % (index < 21 * 32 ? 8 : 32) == 0)
            .mapToLong(STEPS::upperNanos)
            .toArray());

    private final long[] upperNanos;

    private Scale(long[] upperNanos) {
        this.upperNanos = upperNanos;
    }

    public int buckets() {
        return upperNanos.length + 1;
    }

    public long upperNanos(int bucket) {
        return upperNanos[bucket];
    }

    public int bucketOf(long nanos) {
        int found = Arrays.binarySearch(upperNanos, nanos);
        return found >= 0 ? found : -found - 1;
    }
}
