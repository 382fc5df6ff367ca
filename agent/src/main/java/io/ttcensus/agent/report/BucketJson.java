package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** One of a histogram's buckets. The last has no bound. */
record BucketJson(
        Optional<Elapsed> upToSeconds,
        @JsonProperty(required = true) long count) {
    static List<BucketJson> of(Histogram histogram, Scale scale) {
        return histogram.counts().entrySet().stream()
                .map(bucket -> new BucketJson(
                        Optional.of(bucket.getKey())
                                .filter(index -> index < scale.buckets() - 1)
                                .map(index -> Elapsed.ofNanos(scale.upperNanos(index))),
                        bucket.getValue()))
                .toList();
    }

    static Histogram toHistogram(List<BucketJson> buckets, Scale scale) {
        SortedMap<Integer, Long> counts = new TreeMap<>();
        buckets.forEach(bucket -> counts.merge(
                scale.bucketOf(bucket.upToSeconds.map(Elapsed::ceilNanos).orElse(Long.MAX_VALUE)),
                bucket.count,
                Math::addExact));
        return new Histogram(counts);
    }
}
