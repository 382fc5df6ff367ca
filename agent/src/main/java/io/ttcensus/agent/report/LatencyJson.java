package io.ttcensus.agent.report;

import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Scale;
import io.ttcensus.census.steps.InterTokenLatency;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Users' waits for their tokens: the sums that are read back, and the answer that is worked out from them. */
record LatencyJson(List<Load> loads, List<Latency.Gap> gaps) {
    record Load(long users, Elapsed seconds, long tokens, List<Phase> phases, List<BucketJson> buckets) {}

    record Phase(Latency.Phase phase, Elapsed seconds) {}

    static Optional<LatencyJson> of(Latency latency) {
        List<Load> loads = latency.byUsers().entrySet().stream()
                .map(each -> new Load(
                        each.getKey(),
                        each.getValue().time(),
                        each.getValue().tokens(),
                        phases(each.getValue()),
                        BucketJson.of(each.getValue().waits(), Scale.STEPS)))
                .toList();
        return Optional.of(new LatencyJson(loads, latency.gaps())).filter(_ -> !latency.equals(Latency.NONE));
    }

    private static List<Phase> phases(Latency.Load load) {
        return Arrays.stream(Latency.Phase.values())
                .map(phase -> new Phase(phase, load.timeIn(phase)))
                .toList();
    }

    Latency toLatency() {
        SortedMap<Long, Latency.Load> byUsers = new TreeMap<>();
        for (Load load : loads) {
            byUsers.merge(
                    load.users,
                    new Latency.Load(
                            load.seconds,
                            load.tokens,
                            load.phases.stream().collect(Collectors.toMap(Phase::phase, Phase::seconds, Elapsed::plus)),
                            BucketJson.toHistogram(load.buckets, Scale.STEPS)),
                    Latency.Load::plus);
        }
        return new Latency(byUsers, gaps);
    }

    static JsonObject answer(InterTokenLatency latency) {
        return new JsonObject()
                .with("count", latency.count())
                .with("seconds", latency.total().waited())
                .with("p50Seconds", latency.seconds(50))
                .with("p90Seconds", latency.seconds(90))
                .with("p99Seconds", latency.seconds(99))
                .with("maxSeconds", latency.maxSeconds())
                .with("sentence", latency.summary() + " " + latency.phasesSentence())
                .with("phases", phases(latency.total()))
                .with("longest", Lazily.map(latency.longest(), gap -> gap(gap, latency)))
                .with("byUsers", latency.byUsers());
    }

    private static JsonObject gap(Latency.Gap gap, InterTokenLatency latency) {
        return new JsonObject()
                .with("at", gap.at())
                .with("seconds", gap.seconds())
                .with("users", gap.users())
                .with("phase", gap.phase())
                .with("promptTokens", gap.promptTokens())
                .with("notable", latency.notable().contains(gap))
                .with("sentence", InterTokenLatency.sentence(gap));
    }
}
