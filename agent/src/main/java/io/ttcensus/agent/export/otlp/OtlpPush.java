package io.ttcensus.agent.export.otlp;

import io.micrometer.core.instrument.MockClock;
import io.micrometer.registry.otlp.CompressionMode;
import io.micrometer.registry.otlp.OtlpConfig;
import io.micrometer.registry.otlp.OtlpMeterRegistry;
import io.ttcensus.agent.export.CollectorSeries;
import io.ttcensus.agent.export.Meters;
import io.ttcensus.agent.export.Series;
import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.census.model.text.Names;
import java.lang.ref.Reference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pushes with its own registry, so that a slow or dead collector never delays a scrape. Only one thread may push. */
public final class OtlpPush {
    private static final Logger LOG = LoggerFactory.getLogger(OtlpPush.class);

    /** So that one wrong header cannot end the pushes for good. */
    private static final Duration MAX_RETRY_AFTER = Duration.ofHours(1);

    private final Sender sender;
    private final Config config;
    private final Duration interval;
    private final Instant started = Instant.now();
    private Outcome last = new Outcome.Accepted("");
    private int retries;
    private long notBeforeNanos = System.nanoTime();
    private volatile Optional<CollectorStatus> status = Optional.empty();

    @FunctionalInterface
    interface Sender {
        Outcome send(byte[] metrics) throws InterruptedException;
    }

    public OtlpPush(OtlpSettings settings, String host) {
        this(settings, host, new OtlpClient(settings)::send);
    }

    OtlpPush(OtlpSettings settings, String host, Sender sender) {
        this.sender = sender;
        interval = settings.interval();
        Map<String, String> resource = new HashMap<>(settings.resource());
        resource.values().removeIf(String::isEmpty);
        resource.putIfAbsent("service.name", "ttcensus");
        resource.putIfAbsent("service.instance.id", host);
        config = new Config(settings.url(), resource);
    }

    /** How long to wait before the next push. Counters are cumulative, so a retry is simply an earlier push. */
    public Duration delay() {
        if (!(last instanceof Outcome.Unavailable unavailable)) {
            return interval;
        }
        double seconds = Math.scalb(ThreadLocalRandom.current().nextDouble(0.5, 1), Math.min(retries, 20));
        return unavailable.retryAfter().isPresent()
                ? Duration.ofNanos(Math.max(0, notBeforeNanos - System.nanoTime()))
                : Duration.ofMillis(Math.min(interval.toMillis(), (long) (seconds * 1000)));
    }

    /** Does nothing during a wait that the collector has asked for. A counter without a start began with the agent. */
    public void push(List<Series> series, Function<Series, Optional<Instant>> startOf) {
        long startNanos = System.nanoTime();
        if (startNanos - notBeforeNanos < 0) {
            return;
        }
        Outcome outcome = publish(series, startOf);
        log(outcome);
        last = outcome;
        if (outcome instanceof Outcome.Unavailable unavailable) {
            retries++;
            unavailable
                    .retryAfter()
                    .ifPresent(wait -> notBeforeNanos = System.nanoTime()
                            + Collections.min(List.of(wait, MAX_RETRY_AFTER)).toNanos());
        } else {
            retries = 0;
        }
        status = Optional.of(new CollectorStatus(
                "otlp", outcome instanceof Outcome.Accepted, (System.nanoTime() - startNanos) / 1e9));
    }

    /** The latest push's status. It is thread-safe. */
    public List<Series> series() {
        return status.map(CollectorSeries::of).orElse(List.of());
    }

    /** Each kind of outcome is logged when it begins. */
    private void log(Outcome outcome) {
        if (outcome.getClass() == last.getClass()
                && outcome.detail().isEmpty() == last.detail().isEmpty()) {
            return;
        }
        String detail = Names.printable(Names.cut(outcome.detail(), 200));
        if (!(outcome instanceof Outcome.Accepted)) {
            LOG.warn("cannot push to the OTLP collector ({}): scraping is not affected, and pushes go on", detail);
        } else if (!detail.isEmpty()) {
            LOG.warn("the OTLP collector takes the pushes, with a warning: {}", detail);
        } else if (!(last instanceof Outcome.Accepted)) {
            LOG.info("can push to the OTLP collector again");
        }
    }

    /** Each push has a new registry, because closing one is Micrometer's only public way to publish on demand. */
    private Outcome publish(List<Series> series, Function<Series, Optional<Instant>> startOf) {
        List<Outcome> outcomes = new ArrayList<>();
        MockClock clock = new MockClock();
        OtlpMeterRegistry registry = OtlpMeterRegistry.builder(config)
                .clock(clock)
                .metricsSender(batch -> outcomes.add(
                        !outcomes.isEmpty() && outcomes.getLast() instanceof Outcome.Unavailable unavailable
                                ? unavailable
                                : sender.send(batch.getMetricsData())))
                .build();
        // A counter's start time is the clock's time when it is registered.
        List<Meters> meters = new ArrayList<>();
        series.stream()
                .collect(Collectors.groupingBy(each -> startOf.apply(each).orElse(started)))
                .forEach((since, group) -> {
                    set(clock, since);
                    meters.add(new Meters(registry));
                    meters.getLast().show(group);
                });
        set(clock, Instant.now());
        try {
            registry.close();
        } finally {
            // The registry holds the meters' values only weakly.
            Reference.reachabilityFence(meters);
        }
        // The registry logs and swallows its own errors, so only the number of batches shows that there was none.
        if (outcomes.size() < Math.ceilDiv(registry.getMeters().size(), config.batchSize())) {
            return new Outcome.Refused("the line above has the cause");
        }
        return outcomes.stream()
                .reduce(
                        new Outcome.Accepted(""),
                        (earlier, later) -> later instanceof Outcome.Accepted
                                        && !earlier.detail().isEmpty()
                                ? earlier
                                : later);
    }

    private static void set(MockClock clock, Instant time) {
        clock.add(Duration.ofMillis(time.toEpochMilli() - clock.wallTime()));
    }

    /** It overrides whatever Micrometer would read from the environment. */
    private record Config(String url, Map<String, String> resourceAttributes) implements OtlpConfig {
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
        public Map<String, String> headers() {
            return Map.of();
        }

        @Override
        public CompressionMode compressionMode() {
            return CompressionMode.NONE;
        }
    }
}
