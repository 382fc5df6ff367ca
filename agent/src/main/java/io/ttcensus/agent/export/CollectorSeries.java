package io.ttcensus.agent.export;

import io.ttcensus.agent.source.CollectorStatus;
import java.util.ArrayList;
import java.util.List;

/** The series that say how a collector's latest run went. */
public final class CollectorSeries {
    private CollectorSeries() {}

    public static List<Series> of(CollectorStatus status) {
        List<Series> series = new ArrayList<>();
        SeriesWriter out = SeriesWriter.to(series::add).with("collector", status.collector());
        out.gauge("collector_success", status.success() ? 1 : 0, "1 if the collector's latest run succeeded.");
        out.gauge("collector_duration_seconds", status.durationSeconds(), "How long the collector's latest run took.");
        return series;
    }
}
