package io.ttcensus.agent.export;

import io.ttcensus.agent.source.CollectorStatus;
import java.util.List;

/** The series that say how a collector's latest run went. */
public final class CollectorSeries {
    private static final Metric SUCCESS =
            Metric.gauge("collector_success", "1 if the collector's latest run succeeded.", "collector");
    private static final Metric DURATION =
            Metric.gauge("collector_duration_seconds", "How long the collector's latest run took.", "collector");

    private CollectorSeries() {}

    public static List<Series> of(CollectorStatus status) {
        return List.of(
                SUCCESS.of(status.success() ? 1 : 0, status.collector()),
                DURATION.of(status.durationSeconds(), status.collector()));
    }
}
