package io.ttcensus.agent.export;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Keeps a registry's meters equal to a list of series. It is not thread-safe. */
public final class Meters {
    private final MeterRegistry registry;
    /** Micrometer holds a meter's state weakly, so this map is also what keeps the values alive. */
    private final Map<Identity, Held> held = new LinkedHashMap<>();

    private long shows;

    private record Identity(String name, List<String> labelValues) {}

    private static final class Held {
        final Meter meter;
        double value;
        long lastShown;

        Held(Series series, MeterRegistry registry) {
            Metric metric = series.metric();
            List<Tag> tags = IntStream.range(0, metric.labels().size())
                    .mapToObj(i ->
                            Tag.of(metric.labels().get(i), series.labelValues().get(i)))
                    .toList();

            meter = switch (metric.kind()) {
                case COUNTER ->
                    FunctionCounter.builder(metric.name(), this, self -> self.value)
                            .description(metric.help())
                            .tags(tags)
                            .register(registry);
                case GAUGE ->
                    Gauge.builder(metric.name(), this, self -> self.value)
                            .description(metric.help())
                            .tags(tags)
                            .register(registry);
            };
        }
    }

    public Meters(MeterRegistry registry) {
        this.registry = registry;
    }

    /** A series that is not in the list, or whose value is not finite, stops being exported. */
    public void show(List<Series> all) {
        shows++;
        for (Series series : all) {
            if (Double.isFinite(series.value())) {
                Held meter = held.computeIfAbsent(
                        new Identity(series.metric().name(), series.labelValues()), _ -> new Held(series, registry));
                meter.value = series.value();
                meter.lastShown = shows;
            }
        }
        held.values().removeIf(each -> {
            boolean isStale = each.lastShown != shows;
            if (isStale) {
                registry.remove(each.meter);
            }
            return isStale;
        });
    }
}
