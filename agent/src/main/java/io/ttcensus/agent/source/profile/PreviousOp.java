package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Limits;
import java.util.Optional;
import java.util.OptionalDouble;

/** One chip's latest timed op. It decides whether the next op's latency is a gap, an overlap or a stale clock. */
final class PreviousOp {
    private static final double STALE_LATENCY_NANOS = -1e6;

    /** The profiler turns cycles into latencies and into times with clocks that differ a little. */
    private static final double TOLERANCE = 1.01;

    private Optional<String> subDevice = Optional.empty();
    private double nanos;
    private boolean stale;

    /** How long after its end an earlier op was still running. */
    private double coveredNanos;

    /** Whether the next op's start timestamp is stale, so that its time wrongly includes the ops before it. */
    boolean showsStale(String nextSubDevice, double nextNanos, double latencyNanos) {
        if (!(latencyNanos < STALE_LATENCY_NANOS && -latencyNanos >= nextNanos / 2)) {
            return false;
        }
        if (subDevice.isPresent() && !subDevice.get().equals(nextSubDevice)) {
            return false;
        }
        // Without sub-device ids, a next op that ends before this one is a real overlap, and not stale.
        return !(nextSubDevice.isEmpty()
                && -latencyNanos <= TOLERANCE * nanos
                && TOLERANCE * nextNanos < -latencyNanos);
    }

    /** Moves on to the next op, and returns the seconds for which the chip was idle before it. */
    OptionalDouble advance(String nextSubDevice, double nextNanos, double latencyNanos, boolean nextIsStale) {
        boolean known = Math.abs(latencyNanos) / 1e9 <= Limits.MAX_SECONDS && !stale && !nextIsStale;
        double idleNanos = Math.max(0, latencyNanos - coveredNanos);
        coveredNanos = known ? Math.max(0, coveredNanos - latencyNanos - nextNanos) : 0;
        subDevice = Optional.of(nextSubDevice);
        nanos = nextIsStale ? 0 : nextNanos;
        stale = nextIsStale;
        return known ? OptionalDouble.of(idleNanos / 1e9) : OptionalDouble.empty();
    }
}
