package io.ttcensus.agent.export;

import io.ttcensus.agent.source.ledger.LiveWork;
import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Scale;
import java.util.List;

/** What a workload's users got, and how long they waited for it. A workload whose users are not known has none of it. */
final class LatencySeries {
    private LatencySeries() {}

    /** {@code totals} include the counts from before the workload was last shrunk. */
    static WorkloadSeries.Part of(Workload workload, Steps totals, LiveWork live) {
        LiveWork.Requests requests = live.requests().get(workload.name());
        if (requests == null && !workload.steps().hasUsers()) {
            return WorkloadSeries.Part.of(List.of());
        }
        Latency.Load all = workload.steps().latency().total();
        List<Series> series = SeriesWriter.collect(workload.name(), out -> {
            out.since(Metric.Since.TOTALS)
                    .counter(
                            "delivered_tokens_total",
                            totals.deliveredTokens(),
                            "Tokens that users got, with first tokens.");
            for (Latency.Phase phase : Latency.Phase.values()) {
                out.with("phase", phase.label())
                        .counter(
                                "inter_token_phase_seconds_total",
                                all.timeIn(phase).seconds(),
                                "Inter-token latency, summed over users, by what happened meanwhile.");
            }
            if (requests != null) {
                out.gauge(
                        "requests_running",
                        (double) requests.running(),
                        "Requests that have had a token, and not their last.");
                out.gauge("requests_queued", (double) requests.queued(), "Requests that wait for their first token.");
            }
        });
        return WorkloadSeries.Part.of(
                series,
                new Distribution(
                        "ttcensus_inter_token_latency_seconds",
                        "The time between two deliveries of tokens to one user.",
                        List.of("workload"),
                        List.of(workload.name()),
                        Scale.TOKENS,
                        all.waits().coarsened(Scale.STEPS, Scale.TOKENS),
                        all.waited().seconds()));
    }
}
