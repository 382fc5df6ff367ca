package io.ttcensus.agent.export;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.ttcensus.agent.io.OptionalFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** The agent's own memory, CPU time and start time. As series they count towards the cap, and reach OTLP under the same names. */
public final class ProcessSeries {
    private static final String RESIDENT = "process.resident.memory";
    private static final Pattern RESIDENT_KIB = Pattern.compile("VmRSS:\\s*(\\d+)");

    /** The meters that are exported, with their usual names in Prometheus. */
    private static final Map<String, String> NAMES = Map.of(
            "jvm.memory.used",
            "jvm_memory_used_bytes",
            "jvm.memory.max",
            "jvm_memory_max_bytes",
            "process.cpu.time",
            "process_cpu_seconds_total",
            "process.start.time",
            "process_start_time_seconds",
            RESIDENT,
            "process_resident_memory_bytes");

    private final MeterRegistry registry = new SimpleMeterRegistry();

    public ProcessSeries() {
        registry.config()
                .meterFilter(MeterFilter.denyUnless(
                        id -> NAMES.containsKey(id.getName()) && !"nonheap".equals(id.getTag("area"))));
        List.of(new JvmMemoryMetrics(), new ProcessorMetrics(), new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        Gauge.builder(RESIDENT, ProcessSeries::residentBytes)
                .description("The agent's resident memory.")
                .register(registry);
    }

    /** A pool without a limit of its own gives -1. */
    public List<Series> read() {
        return registry.getMeters().stream()
                .map(ProcessSeries::seriesOf)
                .filter(series -> series.value() >= 0)
                .toList();
    }

    private static Series seriesOf(Meter meter) {
        Meter.Id id = meter.getId();
        return new Series(
                new Metric(
                        Objects.requireNonNull(NAMES.get(id.getName())),
                        id.getType() == Meter.Type.COUNTER ? Metric.Kind.COUNTER : Metric.Kind.GAUGE,
                        String.valueOf(id.getDescription()),
                        id.getTags().stream().map(Tag::getKey).toList(),
                        Metric.Since.AGENT),
                id.getTags().stream().map(Tag::getValue).toList(),
                meter.measure().iterator().next().getValue() / ("ns".equals(id.getBaseUnit()) ? 1e9 : 1));
    }

    /** No binder has it. */
    private static double residentBytes() {
        return OptionalFiles.text(Path.of("/proc/self/status"))
                .flatMap(status -> RESIDENT_KIB.matcher(status).results().findFirst())
                .map(kib -> 1024 * Double.parseDouble(kib.group(1)))
                .orElse(Double.NaN);
    }
}
