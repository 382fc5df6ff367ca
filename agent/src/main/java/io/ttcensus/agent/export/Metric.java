package io.ttcensus.agent.export;

import java.util.List;

/** One metric's full Prometheus name, type, help text and label names. Every series of it has all of its labels. */
public record Metric(String name, Kind kind, String help, List<String> labels) {
    public enum Kind {
        COUNTER,
        GAUGE
    }
}
