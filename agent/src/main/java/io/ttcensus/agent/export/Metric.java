package io.ttcensus.agent.export;

import java.util.List;

/** One metric's full Prometheus name, type, help text and label names. Every series of it has all of its labels. */
public record Metric(String name, Kind kind, String help, List<String> labels, Since since) {
    public enum Kind {
        COUNTER,
        GAUGE
    }

    /** What a counter begins with, and so what it outlasts. */
    public enum Since {
        AGENT,
        BOOT,
        /** The totals of the workload in the first label. */
        TOTALS,
        /** That workload's rows. */
        ROWS
    }
}
