package io.ttcensus.agent.export.prometheus;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.ttcensus.agent.export.Distribution;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The histograms are not Micrometer meters, because a meter cannot export buckets that were filled elsewhere. */
final class DurationCollector implements MultiCollector {
    private List<Distribution> distributions = List.of();

    void show(List<Distribution> latest) {
        distributions = latest;
    }

    @Override
    public MetricSnapshots collect() {
        Map<String, HistogramSnapshot.Builder> byName = new HashMap<>();
        for (Distribution each : distributions) {
            byName.computeIfAbsent(
                            each.name(),
                            name -> HistogramSnapshot.builder().name(name).help(each.help()))
                    .dataPoint(pointOf(each));
        }
        return new MetricSnapshots(byName.values().stream()
                .<MetricSnapshot>map(HistogramSnapshot.Builder::build)
                .toList());
    }

    private static HistogramDataPointSnapshot pointOf(Distribution each) {
        int buckets = each.scale().buckets();
        double[] bounds = IntStream.range(0, buckets)
                .mapToDouble(i -> i < buckets - 1 ? each.scale().upperNanos(i) / 1e9 : Double.POSITIVE_INFINITY)
                .toArray();
        long[] counts =
                IntStream.range(0, buckets).mapToLong(each.histogram()::count).toArray();
        return HistogramDataPointSnapshot.builder()
                .labels(Labels.of(each.labels(), each.labelValues()))
                .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, counts))
                .sum(each.sumSeconds())
                .build();
    }
}
