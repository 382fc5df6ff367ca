package io.ttcensus.agent.export.otlp;

import io.micrometer.core.ipc.http.HttpUrlConnectionSender;
import io.micrometer.registry.otlp.OtlpConfig;
import io.micrometer.registry.otlp.OtlpHttpMetricsSender;
import io.micrometer.registry.otlp.OtlpMeterRegistry;
import io.micrometer.registry.otlp.OtlpMetricsSender;
import io.ttcensus.agent.export.CollectorSeries;
import io.ttcensus.agent.export.Meters;
import io.ttcensus.agent.export.Series;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.census.model.text.Names;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A registry of its own, so that a slow or dead collector never holds up a scrape. One thread pushes. */
public final class OtlpPush {
    private static final Logger LOG = LoggerFactory.getLogger(OtlpPush.class);

    private final OtlpMetricsSender http;
    private final OtlpMeterRegistry registry;
    private final Meters meters;
    private Optional<String> failure = Optional.empty();
    private volatile Optional<CollectorStatus> status = Optional.empty();

    public OtlpPush(OtlpSettings settings, String host) {
        http = new OtlpHttpMetricsSender(new HttpUrlConnectionSender(settings.timeout(), settings.timeout()));
        try {
            Config config = new Config(settings, host);
            config.headers();
            registry =
                    OtlpMeterRegistry.builder(config).metricsSender(this::send).build();
        } catch (RuntimeException e) {
            throw new BadInputException(
                    "OTEL_RESOURCE_ATTRIBUTES or the OTLP headers cannot be read: write them as name=value,name=value");
        }
        meters = new Meters(registry);
    }

    public void push(List<Series> series) {
        long startNanos = System.nanoTime();
        failure = Optional.empty();
        meters.show(series);
        publish();
        boolean wasWorking = status.map(CollectorStatus::success).orElse(true);
        if (wasWorking && failure.isPresent()) {
            LOG.warn(
                    "cannot push to the OTLP collector ({}): scraping goes on, and so do the pushes",
                    Names.printable(failure.get()));
        } else if (!wasWorking && failure.isEmpty()) {
            LOG.info("can push to the OTLP collector again");
        }
        status = Optional.of(new CollectorStatus("otlp", failure.isEmpty(), (System.nanoTime() - startNanos) / 1e9));
    }

    /** How the latest push went. Any thread may ask. */
    public List<Series> series() {
        return status.map(CollectorSeries::of).orElse(List.of());
    }

    /** The registry's own timer would read the meters while they change, and mix two polls. Its method is protected. */
    private void publish() {
        try {
            Method publish = OtlpMeterRegistry.class.getDeclaredMethod("publish");
            publish.setAccessible(true);
            publish.invoke(registry);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("the OTLP registry did not publish", e);
        }
    }

    /** Failures are kept from the registry, which would log every one. After the first, the push's other batches are skipped. */
    private void send(OtlpMetricsSender.Request request) {
        try {
            if (failure.isEmpty()) {
                http.send(request);
            }
        } catch (Exception e) {
            failure = Optional.of(Names.cut(String.valueOf(e.getMessage()), 200));
        }
    }

    private record Config(OtlpSettings settings, String host) implements OtlpConfig {
        @Override
        public @Nullable String get(String key) {
            return switch (key) {
                case "otlp.enabled" -> "false";
                case "otlp.aggregationTemporality" -> "cumulative";
                default -> null;
            };
        }

        @Override
        public String url() {
            return settings.url();
        }

        @Override
        public Duration step() {
            return settings.interval();
        }

        @Override
        public Map<String, String> resourceAttributes() {
            Map<String, String> attributes =
                    new HashMap<>(Map.of("service.name", "ttcensus", "service.instance.id", host));
            attributes.putAll(OtlpConfig.super.resourceAttributes());
            return attributes;
        }
    }
}
