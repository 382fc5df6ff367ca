package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.agent.io.StreamedArray;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A list of an agent's history, as it is read.
 *
 * @param reachesBackTo when the oldest of all its entries began
 * @param maxAgeSeconds absent if age is no limit
 */
public record HistoryJson(
        Optional<Instant> reachesBackTo,
        Optional<Long> maxAgeSeconds,
        long maxBytes,
        @JsonProperty(required = true) List<HistoryEntry> entries) {

    /** A sentence on how far back a history goes. */
    public static String reach(Optional<Instant> reachesBackTo) {
        return reachesBackTo
                .map(time -> "The history reaches back to " + Period.label(time) + " UTC.")
                .orElse("The history is empty: a workload gets an entry when it ends, and on the hour.");
    }

    /** The little that is known of an entry before it ends. */
    public static JsonObject running(HistoryEntry entry) {
        return new JsonObject()
                .with("workload", entry.workload())
                .with("build", entry.build())
                .with("began", entry.began());
    }

    /** The same fields, for a list that may be too long for memory. */
    public static JsonObject streamed(
            Optional<Instant> reachesBackTo, Duration maxAge, long maxBytes, StreamedArray<HistoryEntry> entries) {
        return new JsonObject()
                .with("formatVersion", 1)
                .with("reachesBackTo", reachesBackTo)
                .with("maxAgeSeconds", Optional.of(maxAge.toSeconds()).filter(seconds -> seconds > 0))
                .with("maxBytes", maxBytes)
                .with("entries", entries);
    }
}
