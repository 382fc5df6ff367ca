package io.ttcensus.agent.export.otlp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.export.CollectorSeries;
import io.ttcensus.agent.export.Series;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtlpTest {
    @TempDir
    Path segments;

    @Test
    @Tag("long")
    void theMetersReachACollectorAndOneThatHangsOrDiesAffectsNoScrapeAndIsLoggedOnce() throws Exception {
        Script.PLAIN.run(segments, "key 0 gdn conv 256\nrecord 738.2e-6 4\n");
        List<ResourceMetrics> received = new CopyOnWriteArrayList<>();
        AtomicBoolean hanging = new AtomicBoolean();
        HttpServer collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        collector.createContext("/base/v1/metrics", exchange -> {
            if (!hanging.get()
                    && "a+b/c,d==".equals(exchange.getRequestHeaders().getFirst("api-key"))) {
                received.addAll(ExportMetricsServiceRequest.parseFrom(new GZIPInputStream(exchange.getRequestBody()))
                        .getResourceMetricsList());
                exchange.sendResponseHeaders(200, -1);
            }
        });
        collector.start();
        try (Command.Running agent = Command.java(
                        Main.class, "serve", "--listen=127.0.0.1:0", "--dir", segments, "--root", segments)
                .env(
                        "OTEL_EXPORTER_OTLP_ENDPOINT",
                        "http://127.0.0.1:" + collector.getAddress().getPort() + "/base/")
                .env("OTEL_EXPORTER_OTLP_HEADERS", "api-key=a+b/c%2Cd==, other=1")
                .env("OTEL_EXPORTER_OTLP_METRICS_HEADERS", "")
                .env("OTEL_SERVICE_NAME", "")
                .env("OTEL_RESOURCE_ATTRIBUTES", "rack=a%2Cb+c")
                .env("TTCENSUS_HOST_NAME", "node-1")
                .env("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip")
                .env("OTEL_EXPORTER_OTLP_TIMEOUT", 3000)
                .env("OTEL_METRIC_EXPORT_INTERVAL", 50)
                .start()) {
            String url = Agents.urlOf(agent);
            Agents.scrapeUntil(url, scrape -> scrape.sum("collector_success", "collector=otlp") == 1);
            ResourceMetrics first = received.getFirst();
            Map<String, Metric> metrics = first.getScopeMetrics(0).getMetricsList().stream()
                    .collect(Collectors.toMap(Metric::getName, metric -> metric, (one, _) -> one));
            assertThat(first.getResource().getAttributesList())
                    .map(each -> each.getKey() + "=" + each.getValue().getStringValue())
                    .contains("service.name=ttcensus", "service.instance.id=node-1", "rack=a,b+c");
            assertThat(metrics.get("ttcensus_descriptor_seconds_total")
                            .getSum()
                            .getDataPoints(0)
                            .getAsDouble())
                    .isEqualTo(0.0029528);
            assertThat(metrics)
                    .containsKeys("ttcensus_workload_info", "process_cpu_seconds_total")
                    .doesNotContainKey("ttcensus_family_duration_seconds");

            await().atMost(Duration.ofSeconds(30)).until(() -> received.size() > 1);
            assertTimesAdvanceFromOneStart(first, received.getLast(), metrics);

            hanging.set(true);
            Scrape meanwhile =
                    Agents.scrapeUntil(url, scrape -> scrape.value("collector_success", "collector=otlp") == 0);
            assertThat(meanwhile.value("descriptors_total")).isEqualTo(4);
            collector.stop(0);
            Set<Double> attempts = new HashSet<>();
            Agents.scrapeUntil(
                    url,
                    scrape -> attempts.add(scrape.value("collector_duration_seconds", "collector=otlp"))
                            && attempts.size() > 3);

            agent.signal("TERM");
            assertThat(agent.finish().succeeded().err())
                    .containsOnlyOnce("cannot push")
                    .hasLineCount(2);
        } finally {
            collector.stop(0);
        }
    }

    private static void assertTimesAdvanceFromOneStart(
            ResourceMetrics first, ResourceMetrics last, Map<String, Metric> metrics) {
        NumberDataPoint earlier = descriptorsIn(first);
        NumberDataPoint later = descriptorsIn(last);
        assertThat(later.getStartTimeUnixNano())
                .isEqualTo(earlier.getStartTimeUnixNano())
                .isLessThan(earlier.getTimeUnixNano());
        assertThat(later.getStartTimeUnixNano())
                .as("the program began before the agent")
                .isPositive()
                .isLessThan(metrics.get("process_cpu_seconds_total")
                        .getSum()
                        .getDataPoints(0)
                        .getStartTimeUnixNano());
        assertThat(later.getTimeUnixNano()).isGreaterThan(earlier.getTimeUnixNano());
        assertThat(Instant.EPOCH.plusNanos(later.getTimeUnixNano()))
                .isCloseTo(Instant.now(), within(1, ChronoUnit.MINUTES));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 0", "2, 1"})
    void aPushSucceedsOnlyIfEveryBatchWasSent(int batchesBeforeAnError, double success) {
        AtomicInteger batches = new AtomicInteger();
        OtlpPush push = new OtlpPush(
                settings("OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:1").orElseThrow(), "host", _ -> {
                    if (batches.getAndIncrement() == batchesBeforeAnError) {
                        throw new OutOfMemoryError("simulated");
                    }
                    return new Outcome.Accepted("");
                });

        push.push(
                IntStream.range(0, 6000)
                        .mapToObj(i -> new CollectorStatus("collector-" + i, true, 1))
                        .flatMap(status -> CollectorSeries.of(status).stream())
                        .toList(),
                _ -> Optional.empty());

        assertThat(push.series())
                .filteredOn(series -> series.metric().name().equals("ttcensus_collector_success"))
                .extracting(Series::value)
                .containsExactly(success);
    }

    @Test
    void nothingIsPushedUnlessAnEndpointIsSetAndTheSpecificOneIsTakenAsItIs() {
        assertThat(settings("OTEL_SERVICE_NAME=x")).isEmpty();
        assertThat(settings("OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:1", "OTEL_SDK_DISABLED=true"))
                .isEmpty();
        assertThat(settings(
                        "OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:1",
                        "OTEL_EXPORTER_OTLP_METRICS_ENDPOINT=http://127.0.0.1:2/in"))
                .contains(new OtlpSettings(
                        "http://127.0.0.1:2/in",
                        Duration.ofMinutes(1),
                        Duration.ofSeconds(10),
                        false,
                        Map.of(),
                        Map.of()));
    }

    @Test
    void theSpecificSettingWins() {
        OtlpSettings settings = settings(
                        "OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:1",
                        "OTEL_EXPORTER_OTLP_HEADERS=Key=general,tenant = a%20b ,",
                        "OTEL_EXPORTER_OTLP_METRICS_HEADERS=key=specific",
                        "OTEL_SERVICE_NAME=named",
                        "OTEL_RESOURCE_ATTRIBUTES=service.name=listed,a%3Db=%C3%A9")
                .orElseThrow();

        assertThat(settings.headers()).isEqualTo(Map.of("Key", "specific", "tenant", "a b"));
        assertThat(settings.resource()).isEqualTo(Map.of("service.name", "named", "a=b", "é"));
    }

    @ParameterizedTest
    @CsvSource({
        "OTEL_EXPORTER_OTLP_PROTOCOL=grpc, http/protobuf",
        "OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE=delta, cumulative",
        "OTEL_EXPORTER_OTLP_CERTIFICATE=ca.pem, not supported",
        "OTEL_EXPORTER_OTLP_METRICS_ENDPOINT=127.0.0.1:1, not a URL",
        "OTEL_EXPORTER_OTLP_HEADERS=secret, name=value",
        "OTEL_EXPORTER_OTLP_METRICS_HEADERS=key=secret%0Ax, line break",
        "OTEL_RESOURCE_ATTRIBUTES=load=50%, %25",
        "OTEL_METRIC_EXPORT_INTERVAL=1m, milliseconds"
    })
    void whatCannotBeDoneIsRefused(String variable, String cause) {
        assertThatThrownBy(() -> settings("OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:1", variable))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
    }

    private static NumberDataPoint descriptorsIn(ResourceMetrics push) {
        return push.getScopeMetrics(0).getMetricsList().stream()
                .filter(metric -> metric.getName().equals("ttcensus_descriptors_total"))
                .findFirst()
                .orElseThrow()
                .getSum()
                .getDataPoints(0);
    }

    private static Optional<OtlpSettings> settings(String... variables) {
        return OtlpSettings.from(name -> Stream.of(variables)
                .filter(each -> each.startsWith(name + "="))
                .map(each -> each.split("=", 2)[1])
                .findFirst());
    }
}
