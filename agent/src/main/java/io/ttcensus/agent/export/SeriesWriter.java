package io.ttcensus.agent.export;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Makes series that share some labels. A metric's name comes without the prefix. A counter's ends in {@code _total}. */
record SeriesWriter(Consumer<Series> out, List<String> labels, List<String> values, Metric.Since since) {
    /** One string for each name is hashed once, and compared by its identity. */
    private static final Map<String, String> FULL_NAMES = new ConcurrentHashMap<>();

    static SeriesWriter to(Consumer<Series> out) {
        return new SeriesWriter(out, List.of(), List.of(), Metric.Since.AGENT);
    }

    /** The series that {@code writing} makes with a workload's label. */
    static List<Series> collect(String workload, Consumer<SeriesWriter> writing) {
        List<Series> series = new ArrayList<>();
        writing.accept(to(series::add).with("workload", workload).since(Metric.Since.ROWS));
        return series;
    }

    SeriesWriter with(String label, Object value) {
        SeriesWriter more = new SeriesWriter(out, new ArrayList<>(labels), new ArrayList<>(values), since);
        more.labels.add(label);
        more.values.add(value.toString());
        return more;
    }

    SeriesWriter since(Metric.Since start) {
        return new SeriesWriter(out, labels, values, start);
    }

    void gauge(String name, double value, String help) {
        add(name, Metric.Kind.GAUGE, value, help);
    }

    void gauge(String name, OptionalDouble value, String help) {
        value.ifPresent(known -> gauge(name, known, help));
    }

    void counter(String name, Number value, String help) {
        add(name, Metric.Kind.COUNTER, value.doubleValue(), help);
    }

    private void add(String name, Metric.Kind kind, double value, String help) {
        out.accept(new Series(
                new Metric(FULL_NAMES.computeIfAbsent(name, "ttcensus_"::concat), kind, help, labels, since),
                values,
                value));
    }
}
