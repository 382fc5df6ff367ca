package io.ttcensus.agent.export;

import java.util.List;

/** How a collector's latest run went. */
public record CollectorStatus(String collector, boolean success, double durationSeconds) {
    private static final Metric SUCCESS =
            Metric.gauge("collector_success", "1 if the collector's latest run succeeded.", "collector");
    private static final Metric DURATION =
            Metric.gauge("collector_duration_seconds", "How long the collector's latest run took.", "collector");

    public List<Series> series() {
        return List.of(SUCCESS.of(success ? 1 : 0, collector), DURATION.of(durationSeconds, collector));
    }
}
