package io.ttcensus.census.model.time;

import java.util.Collections;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;

/** Counts by bucket number on some {@link Scale}. Empty buckets are left out. */
public record Histogram(SortedMap<Integer, Long> counts) {
    public static final Histogram EMPTY = new Histogram(new TreeMap<>());

    public Histogram {
        SortedMap<Integer, Long> filled = new TreeMap<>(counts);
        filled.values().removeIf(count -> count == 0);
        counts = Collections.unmodifiableSortedMap(filled);
    }

    public static Histogram of(long[] countsByBucket) {
        SortedMap<Integer, Long> counts = new TreeMap<>();
        for (int bucket = 0; bucket < countsByBucket.length; bucket++) {
            if (countsByBucket[bucket] != 0) {
                counts.put(bucket, countsByBucket[bucket]);
            }
        }
        return new Histogram(counts);
    }

    public long count(int bucket) {
        return counts.getOrDefault(bucket, 0L);
    }

    public long total() {
        return counts.values().stream().reduce(0L, Math::addExact);
    }

    public Histogram plus(Histogram other) {
        return combine(other, 1);
    }

    public Histogram minus(Histogram other) {
        return combine(other, -1);
    }

    /** The same counts on a coarser scale, each of whose bounds is also one of {@code fine}. */
    public Histogram coarsened(Scale fine, Scale coarse) {
        SortedMap<Integer, Long> merged = new TreeMap<>();
        counts.forEach((bucket, count) -> merged.merge(
                coarse.bucketOf(bucket < fine.buckets() - 1 ? fine.upperNanos(bucket) : Long.MAX_VALUE),
                count,
                Math::addExact));
        return new Histogram(merged);
    }

    /** True only for a difference, when a bucket's count has fallen. */
    public boolean hasNegativeCount() {
        return counts.values().stream().anyMatch(count -> count < 0);
    }

    /** The middle of the bucket that holds the quantile. There is none when that is the first or the last bucket. */
    public OptionalDouble quantileSeconds(Scale scale, double quantile) {
        long rank = Math.max(1, (long) Math.ceil(quantile * (double) total()));
        for (Map.Entry<Integer, Long> entry : counts.entrySet()) {
            rank -= entry.getValue();
            int bucket = entry.getKey();
            if (rank <= 0) {
                return bucket == 0 || bucket == scale.buckets() - 1
                        ? OptionalDouble.empty()
                        : OptionalDouble.of((scale.upperNanos(bucket - 1) + scale.upperNanos(bucket)) / 2e9);
            }
        }
        return OptionalDouble.empty();
    }

    private Histogram combine(Histogram other, long sign) {
        if (other.counts.isEmpty()) {
            return this;
        }
        SortedMap<Integer, Long> sum = new TreeMap<>(counts);
        other.counts.forEach((bucket, count) -> sum.merge(bucket, sign * count, Math::addExact));
        return new Histogram(sum);
    }
}
