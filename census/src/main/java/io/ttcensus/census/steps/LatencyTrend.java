package io.ttcensus.census.steps;

import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.time.Elapsed;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Users' waits over time, in slices of one length. That length doubles whenever there would be too many slices, so a
 * young trend is fine and an old one coarse.
 *
 * @param slices the oldest first, without those in which nobody got a token
 */
public record LatencyTrend(long sliceSeconds, List<Slice> slices) {
    /** Longer than the time between two polls, or a slice could be missed and seem to have had no token. */
    private static final long MIN_SLICE_SECONDS = 2;

    public static final LatencyTrend NONE = new LatencyTrend(MIN_SLICE_SECONDS, List.of());

    private static final int MAX_SLICES = 180;

    /** The waits that ended in the slice that begins {@code at}: how many, and their sum in each phase. */
    public record Slice(
            Instant at,
            long count,
            double decodeSeconds,
            double prefillSeconds,
            double unscheduledSeconds,
            double hostSeconds) {
        /** What was counted between two readings. */
        public static Slice between(Latency earlier, Latency later, Instant at) {
            ToDoubleFunction<Latency.Phase> seconds =
                    phase -> timeIn(later, phase).minus(timeIn(earlier, phase)).seconds();
            return new Slice(
                    at,
                    count(later) - count(earlier),
                    seconds.applyAsDouble(Latency.Phase.DECODE),
                    seconds.applyAsDouble(Latency.Phase.PREFILL),
                    seconds.applyAsDouble(Latency.Phase.UNSCHEDULED),
                    seconds.applyAsDouble(Latency.Phase.HOST));
        }

        private static long count(Latency latency) {
            return latency.byUsers().values().stream()
                    .mapToLong(load -> load.waits().total())
                    .sum();
        }

        private static Elapsed timeIn(Latency latency, Latency.Phase phase) {
            return latency.byUsers().values().stream()
                    .map(load -> load.timeIn(phase))
                    .reduce(Elapsed.ZERO, Elapsed::plus);
        }

        private Slice plus(Slice other) {
            return new Slice(
                    at,
                    count + other.count,
                    decodeSeconds + other.decodeSeconds,
                    prefillSeconds + other.prefillSeconds,
                    unscheduledSeconds + other.unscheduledSeconds,
                    hostSeconds + other.hostSeconds);
        }

        private Slice startingAtMultipleOf(long seconds) {
            return new Slice(
                    Instant.ofEpochSecond(Math.floorDiv(at.getEpochSecond(), seconds) * seconds),
                    count,
                    decodeSeconds,
                    prefillSeconds,
                    unscheduledSeconds,
                    hostSeconds);
        }
    }

    public LatencyTrend plus(Slice latest) {
        long length = slices.isEmpty() ? MIN_SLICE_SECONDS : sliceSeconds;
        while (!slices.isEmpty()
                && Duration.between(slices.getFirst().at, latest.at).toSeconds() > MAX_SLICES * length) {
            length *= 2;
        }
        Map<Instant, Slice> merged = new TreeMap<>();
        for (Slice each : Stream.concat(slices.stream(), Stream.of(latest)).toList()) {
            Slice aligned = each.startingAtMultipleOf(length);
            merged.merge(aligned.at, aligned, Slice::plus);
        }
        return new LatencyTrend(length, List.copyOf(merged.values()));
    }

    /** Without the slices that ended by then. */
    public LatencyTrend since(Instant start) {
        return new LatencyTrend(
                sliceSeconds,
                slices.stream()
                        .dropWhile(each -> !each.at.plusSeconds(sliceSeconds).isAfter(start))
                        .toList());
    }
}
