package io.ttcensus.agent.export.otlp;

import io.micrometer.core.instrument.MockClock;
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
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pushes with its own registry, so that a slow or dead collector never delays a scrape. Only one thread may push. */
public final class OtlpPush {
    private static final Logger LOG = LoggerFactory.getLogger(OtlpPush.class);

    private final OtlpMetricsSender http;
    private final Config config;
    private final long startMillis = System.currentTimeMillis();
    private Optional<String> failure = Optional.empty();
    private int sentBatches;
    private volatile Optional<CollectorStatus> status = Optional.empty();

    public OtlpPush(OtlpSettings settings, String host) {
        this(
                settings,
                host,
                new OtlpHttpMetricsSender(new HttpUrlConnectionSender(settings.timeout(), settings.timeout())));
    }

    OtlpPush(OtlpSettings settings, String host, OtlpMetricsSender http) {
        this.http = http;
        config = new Config(settings.url(), host);
        try {
            config.headers();
            config.requireValid();
        } catch (RuntimeException e) {
            throw new BadInputException(
                    "OTEL_RESOURCE_ATTRIBUTES or the OTLP headers cannot be read: write them as name=value,name=value");
        }
    }

    public void push(List<Series> series) {
        long startNanos = System.nanoTime();
        failure = Optional.empty();
        sentBatches = 0;
        // The registry logs and swallows its own errors, so only the number of batches sent shows that there was none.
        int batches = publish(series);
        if (failure.isEmpty() && sentBatches < batches) {
            failure = Optional.of("the line above has the cause");
        }
        boolean wasWorking = status.map(CollectorStatus::success).orElse(true);
        if (wasWorking && failure.isPresent()) {
            LOG.warn(
                    "cannot push to the OTLP collector ({}): scraping is not affected, and pushes will be retried",
                    Names.printable(failure.get()));
        } else if (!wasWorking && failure.isEmpty()) {
            LOG.info("can push to the OTLP collector again");
        }
        status = Optional.of(new CollectorStatus("otlp", failure.isEmpty(), (System.nanoTime() - startNanos) / 1e9));
    }

    /** The latest push's status. It is thread-safe. */
    public List<Series> series() {
        return status.map(CollectorSeries::of).orElse(List.of());
    }

    /**
     * Each push has a new registry, because closing one is Micrometer's only public way to publish on demand.
     *
     * @return the number of batches that the series make
     */
    private int publish(List<Series> series) {
        // A counter's start time is the clock's time at registration, and must be the same in every push.
        MockClock clock = new MockClock();
        clock.add(Duration.ofMillis(startMillis - clock.wallTime()));
        OtlpMeterRegistry registry = OtlpMeterRegistry.builder(config)
                .clock(clock)
                .metricsSender(this::send)
                .build();
        Meters meters = new Meters(registry);
        meters.show(series);
        clock.add(Duration.ofMillis(System.currentTimeMillis() - startMillis));
        try {
            registry.close();
            return Math.ceilDiv(registry.getMeters().size(), config.batchSize());
        } finally {
            // The registry holds the meters' values only weakly.
            Reference.reachabilityFence(meters);
        }
    }

    /** Catches failures, since the registry would log each one. After a failure, the push's other batches are skipped. */
    private void send(OtlpMetricsSender.Request request) {
        try {
            if (failure.isEmpty()) {
                http.send(request);
                sentBatches++;
            }
        } catch (Exception e) {
            failure = Optional.of(Names.cut(String.valueOf(e.getMessage()), 200));
        }
    }

    private record Config(String url, String host) implements OtlpConfig {
        @Override
        public @Nullable String get(String key) {
            return key.equals("otlp.aggregationTemporality") ? "cumulative" : null;
        }

        /** So long that the registry's own timer never fires. */
        @Override
        public Duration step() {
            return Duration.ofDays(36_500);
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
