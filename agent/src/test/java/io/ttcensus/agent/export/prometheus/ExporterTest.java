package io.ttcensus.agent.export.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.ttcensus.agent.export.Distribution;
import io.ttcensus.agent.export.Metric;
import io.ttcensus.agent.export.Series;
import io.ttcensus.agent.export.prometheus.Exporter.Format;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExporterTest {
    private static final Kind OPS = new Kind("ops_total", Metric.Kind.COUNTER, "Ops.", List.of("workload"));
    private static final Kind UP = new Kind("up", Metric.Kind.GAUGE, "Up.", List.of());
    private static final Kind CARD = new Kind("card_info", Metric.Kind.GAUGE, "A card.", List.of("serial", "card"));

    private record Kind(String name, Metric.Kind type, String help, List<String> labels) {
        Series of(double value, String... labelValues) {
            return new Series(
                    new Metric("ttcensus_" + name, type, help, labels, Metric.Since.AGENT),
                    List.of(labelValues),
                    value);
        }
    }

    private final Exporter exporter = new Exporter();

    private String scrape(Format format, Series... series) {
        return scrape(List.of(series), List.of(), format);
    }

    private String scrape(List<Series> series, List<Distribution> distributions, Format format) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        assertThatNoException().isThrownBy(() -> exporter.scrape(series, distributions, format, text));
        return text.toString(UTF_8);
    }

    private List<String> samples(Series... series) {
        return scrape(Format.TEXT, series)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .toList();
    }

    @Test
    void namesKeepTheirSuffixesInBothFormatsAndLabelsTheirValues() {
        Series[] series = {OPS.of(3, "é \"a\"\\\n"), UP.of(-0.5), CARD.of(1, "", "0")};

        assertThat(scrape(Format.TEXT, series)).isEqualTo("""
                # HELP ttcensus_card_info A card.
                # TYPE ttcensus_card_info gauge
                ttcensus_card_info{card="0",serial=""} 1
                # HELP ttcensus_ops_total Ops.
                # TYPE ttcensus_ops_total counter
                ttcensus_ops_total{workload="é \\"a\\"\\\\\\n"} 3.0
                # HELP ttcensus_up Up.
                # TYPE ttcensus_up gauge
                ttcensus_up -0.5
                """);
        assertThat(scrape(Format.OPEN_METRICS, series)).isEqualTo("""
                # TYPE ttcensus_card info
                # HELP ttcensus_card A card.
                ttcensus_card_info{card="0",serial=""} 1
                # TYPE ttcensus_ops counter
                # HELP ttcensus_ops Ops.
                ttcensus_ops_total{workload="é \\"a\\"\\\\\\n"} 3.0
                # TYPE ttcensus_up gauge
                # HELP ttcensus_up Up.
                ttcensus_up -0.5
                # EOF
                """);
    }

    @Test
    void aSeriesGoesWhenItIsAbsentOrNotFiniteAndCanComeBack() {
        assertThat(samples(OPS.of(1, "a"), OPS.of(2, "b"), UP.of(1), CARD.of(1, "x", "0")))
                .hasSize(4);
        assertThat(samples(OPS.of(3, "b"), UP.of(Double.NaN)))
                .containsExactly("ttcensus_ops_total{workload=\"b\"} 3.0");
        assertThat(scrape(Format.TEXT, OPS.of(Double.POSITIVE_INFINITY, "b"))).isEmpty();
        assertThat(samples(OPS.of(4, "a"), OPS.of(5, "a"), CARD.of(1, "x", "0")))
                .containsExactly(
                        "ttcensus_card_info{card=\"0\",serial=\"x\"} 1", "ttcensus_ops_total{workload=\"a\"} 5.0");
    }

    @Test
    void valuesOutliveAGarbageCollection() {
        assertThat(samples(OPS.of(1, "a"), UP.of(1))).hasSize(2);
        System.gc();

        assertThat(samples(OPS.of(2, "a"), UP.of(0)))
                .containsExactly("ttcensus_ops_total{workload=\"a\"} 2.0", "ttcensus_up 0.0");
    }

    @Test
    void scrapesAtTheSameTimeEachShowTheirOwnPoll() {
        IntStream.range(0, 200).parallel().forEach(poll -> {
            Series[] series =
                    IntStream.range(0, 50).mapToObj(i -> OPS.of(poll, "w" + i)).toArray(Series[]::new);

            assertThat(samples(series)).hasSize(50).allMatch(line -> line.endsWith(" " + poll + ".0"));
        });
    }

    @Test
    void aHistogramIsCumulativeAndGoesWithItsFamily() {
        long[] counts = new long[Scale.DESCRIPTORS.buckets()];
        counts[0] = 2;
        counts[counts.length - 1] = 3;
        List<Distribution> durations = List.of(new Distribution(
                "ttcensus_family_duration_seconds",
                "Durations.",
                List.of("workload", "family"),
                List.of("w", "f"),
                Scale.DESCRIPTORS,
                Histogram.of(counts),
                40));
        Scrape scrape = new Scrape(scrape(List.of(), durations, Format.TEXT));

        assertThat(scrape.value("family_duration_seconds_bucket", "le=1.0E-6")).isEqualTo(2);
        assertThat(scrape.value("family_duration_seconds_bucket", "le=10.0")).isEqualTo(2);
        assertThat(scrape.value("family_duration_seconds_bucket", "le=+Inf")).isEqualTo(5);
        assertThat(scrape.value("family_duration_seconds_sum", "workload=w", "family=f"))
                .isEqualTo(40);
        assertThat(scrape(Format.TEXT)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|TEXT",
                "application/openmetrics-text;q=0|TEXT",
                "application/openmetrics-text;q=0.2,text/plain;q=0.5|TEXT",
                "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily,application/openmetrics-text;q=0.8|OPEN_METRICS"
            })
    void theFormatFollowsTheWeightsOfTheAcceptHeader(String accept, Format format) {
        assertThat(Format.accepted(accept)).isEqualTo(format);
    }
}
