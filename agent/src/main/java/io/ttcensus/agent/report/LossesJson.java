package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The samples that are in no row. Reasons are names, so that a reader ignores those that it does not know. */
public record LossesJson(Map<String, Long> invalid, Map<String, Long> dropped, Elapsed droppedSeconds, long filtered) {

    /** For a document that has other figures, and must show these with them. */
    public record OfWorkload(
            String name,
            Clock clock,
            long rearms,
            @JsonUnwrapped LossesJson losses) {
        public static OfWorkload of(Workload workload) {
            return new OfWorkload(
                    workload.name(), workload.clock(), workload.total().rearms(), LossesJson.of(workload.losses()));
        }
    }

    static LossesJson of(Losses losses) {
        return new LossesJson(
                byReason(losses, Loss.Kind.INVALID),
                byReason(losses, Loss.Kind.DROPPED),
                losses.droppedTime(),
                losses.count(Loss.FILTERED));
    }

    Losses toLosses() {
        Map<Loss, Long> counts = new EnumMap<>(Map.of(Loss.FILTERED, filtered));
        Loss.Kind.INVALID.reasons().forEach(loss -> counts.put(loss, invalid.getOrDefault(loss.label(), 0L)));
        Loss.Kind.DROPPED.reasons().forEach(loss -> counts.put(loss, dropped.getOrDefault(loss.label(), 0L)));
        return new Losses(counts, droppedSeconds);
    }

    private static Map<String, Long> byReason(Losses losses, Loss.Kind kind) {
        Map<String, Long> counts = new LinkedHashMap<>();
        kind.reasons().forEach(loss -> counts.put(loss.label(), losses.count(loss)));
        return counts;
    }
}
