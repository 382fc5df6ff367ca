package io.ttcensus.agent.export;

import java.util.List;

/** One metric's full Prometheus name, type, help text and label names. Every series of it has all of its labels. */
public record Metric(String name, Kind kind, String help, List<String> labels) {
    static final String PREFIX = "ttcensus_";

    public enum Kind {
        COUNTER,
        GAUGE
    }

    /** A counter. {@code name} comes without the prefix and ends in {@code _total}. */
    public static Metric counter(String name, String help, String... labels) {
        return new Metric(PREFIX + name, Kind.COUNTER, help, List.of(labels));
    }

    /** A gauge. {@code name} comes without the prefix. One that ends in {@code _info} has the value 1. */
    public static Metric gauge(String name, String help, String... labels) {
        return new Metric(PREFIX + name, Kind.GAUGE, help, List.of(labels));
    }

    /** The series with these label values, given in the order of {@link #labels()}. */
    public Series of(double value, String... labelValues) {
        if (labelValues.length != labels.size()) {
            throw new IllegalArgumentException(name + " takes the labels " + labels);
        }
        return new Series(this, List.of(labelValues), value);
    }
}
