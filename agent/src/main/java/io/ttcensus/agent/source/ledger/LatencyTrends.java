package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.steps.LatencyTrend;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;

/** The inter-token latency of the workloads that have had users most lately, over a span of time. One thread adds, and any may read. */
public final class LatencyTrends {
    private static final int MAX_WORKLOADS = 64;

    private final Duration span;
    private final SequencedMap<String, LatencyTrend> trends = new LinkedHashMap<>();

    LatencyTrends(Duration span) {
        this.span = span;
    }

    /** Adds what a segment counted between two reads. */
    synchronized void add(Census from, Census to, Instant now) {
        for (Workload workload : to.workloads()) {
            Latency earlier = from.workload(workload.id())
                    .map(each -> each.steps().latency())
                    .orElse(Latency.NONE);
            LatencyTrend.Slice slice =
                    LatencyTrend.Slice.between(earlier, workload.steps().latency(), now);
            if (slice.count() > 0) {
                trends.putLast(
                        workload.name(),
                        of(workload.name(), now).orElse(LatencyTrend.NONE).plus(slice));
            }
            if (trends.size() > MAX_WORKLOADS) {
                trends.pollFirstEntry();
            }
        }
    }

    public synchronized Optional<LatencyTrend> of(String workload, Instant now) {
        return Optional.ofNullable(trends.get(workload))
                .map(trend -> trend.since(now.minus(span)))
                .filter(trend -> !trend.slices().isEmpty());
    }
}
