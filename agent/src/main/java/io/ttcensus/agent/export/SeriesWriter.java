package io.ttcensus.agent.export;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Makes series that share some labels. A metric's name comes without the prefix. */
record SeriesWriter(Consumer<Series> out, List<String> labels, List<String> values) {
    static SeriesWriter to(Consumer<Series> out) {
        return new SeriesWriter(out, List.of(), List.of());
    }

    SeriesWriter with(String label, Object value) {
        SeriesWriter more = new SeriesWriter(out, new ArrayList<>(labels), new ArrayList<>(values));
        more.labels.add(label);
        more.values.add(value.toString());
        return more;
    }

    void gauge(String name, double value, String help) {
        out.accept(new Series(new Metric(Metric.PREFIX + name, Metric.Kind.GAUGE, help, labels), values, value));
    }

    void counter(String name, Number value, String help) {
        out.accept(new Series(
                new Metric(Metric.PREFIX + name, Metric.Kind.COUNTER, help, labels), values, value.doubleValue()));
    }
}
