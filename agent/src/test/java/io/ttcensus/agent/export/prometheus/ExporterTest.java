package io.ttcensus.agent.export.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.ttcensus.agent.export.Distribution;
import io.ttcensus.agent.export.Meters;
import io.ttcensus.agent.export.Metric;
import io.ttcensus.agent.export.Series;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExporterTest {
    private static final List<Metric> METRICS = List.of(
            Metric.counter("ops_total", "Help with \"quotes\", a \\ and a\nline break.", "workload", "family", "tiles"),
            Metric.counter("ops_seconds_total", "Sorts after ops, though not after ops_total.", "workload"),
            Metric.gauge("up", "It has no labels, and µ."),
            Metric.gauge("family_widths", "Sorts after the histogram.", "z", "a"),
            Metric.gauge("card_info", "An info.", "serial", "card"),
            Metric.gauge("card_heartbeat", "Sorts after card_info.", "card"));
    private static final List<String> PIECES = List.of(
            "", "a", "B", "10", "9", "\"", "\\", "\n", "\r", "\\n", "} 1\n", "é", "\u007f", "😀", "\uffff", ",");
    private static final double[] VALUES = {
        0, 1, 9, 10, 9_999_999, 1e7, 0.1, 1e-3, 9.99e-4, 1e-300, 1e300, 0x1p63, Double.NaN, Double.POSITIVE_INFINITY
    };

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource
    void theTextIsByteForByteThatOfMicrometersRegistry(Exporter.Format format) {
        Exporter exporter = new Exporter();
        for (int round = 0; round < 150; round++) {
            List<Series> series =
                    Stream.generate(this::series).limit(random.nextInt(40)).toList();
            List<Distribution> distributions = new ArrayList<>();
            for (int i = random.nextInt(4); i > 0; i--) {
                long[] counts = random.longs(Scale.DESCRIPTORS.buckets(), 0, 1L << random.nextInt(58))
                        .toArray();
                distributions.add(new Distribution(label() + i, label(), Histogram.of(counts), random.nextDouble()));
            }

            assertThat(new String(exporter.scrape(series, distributions, format), UTF_8))
                    .isEqualTo(byMicrometer(series, distributions, format));
        }
    }

    private static String byMicrometer(List<Series> series, List<Distribution> distributions, Exporter.Format format) {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        registry.throwExceptionOnRegistrationFailure();
        Meters meters = new Meters(registry);
        meters.show(series.stream().map(ExporterTest::namedForTheRegistry).toList());
        registry.getPrometheusRegistry().register(new DurationCollector(distributions));
        String text = registry.scrape(format.contentType);
        Reference.reachabilityFence(meters);
        return text;
    }

    /** The registry adds _total itself, and keeps _info only when it is written .info. */
    private static Series namedForTheRegistry(Series series) {
        Metric metric = series.metric();
        String name = metric.name().replaceFirst("_total$", "").replaceFirst("_info$", ".info");
        return new Series(
                new Metric(name, metric.kind(), metric.help(), metric.labels()), series.labelValues(), series.value());
    }

    private Series series() {
        Metric metric = METRICS.get(random.nextInt(METRICS.size()));
        double value = random.nextBoolean() ? VALUES[random.nextInt(VALUES.length)] : random.nextDouble(1e8);
        boolean negative = metric.kind() == Metric.Kind.GAUGE && random.nextInt(4) == 0;
        return metric.of(
                metric.name().endsWith("_info") ? 1 : negative ? -value : value,
                Stream.generate(this::label).limit(metric.labels().size()).toArray(String[]::new));
    }

    private String label() {
        return PIECES.get(random.nextInt(PIECES.size()))
                + PIECES.get(random.nextInt(random.nextBoolean() ? 1 : PIECES.size()));
    }
}
