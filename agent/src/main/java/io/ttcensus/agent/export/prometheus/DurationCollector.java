package io.ttcensus.agent.export.prometheus;

import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.ttcensus.agent.export.Distribution;
import io.ttcensus.census.model.time.Scale;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The duration histogram is not a Micrometer meter, because a meter cannot export buckets that were filled elsewhere. */
final class DurationCollector implements Collector {
    private static final double[] BOUNDS = DoubleStream.concat(
                    IntStream.range(0, Scale.DESCRIPTORS.buckets() - 1)
                            .mapToDouble(i -> Scale.DESCRIPTORS.upperNanos(i) / 1e9),
                    DoubleStream.of(Double.POSITIVE_INFINITY))
            .toArray();

    private List<Distribution> distributions = List.of();

    void show(List<Distribution> latest) {
        distributions = latest;
    }

    @Override
    public HistogramSnapshot collect() {
        HistogramSnapshot.Builder snapshot = HistogramSnapshot.builder()
                .name("ttcensus_family_duration_seconds")
                .help("Durations of clean, unbatched descriptors.");
        for (Distribution each : distributions) {
            long[] counts = IntStream.range(0, BOUNDS.length)
                    .mapToLong(each.histogram()::count)
                    .toArray();
            snapshot.dataPoint(HistogramDataPointSnapshot.builder()
                    .labels(Labels.of("workload", each.workload(), "family", each.family()))
                    .classicHistogramBuckets(ClassicHistogramBuckets.of(BOUNDS, counts))
                    .sum(each.sumSeconds())
                    .build());
        }
        return snapshot.build();
    }
}
