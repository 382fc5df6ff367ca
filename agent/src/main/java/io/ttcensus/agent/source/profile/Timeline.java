package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Limits;
import java.util.OptionalLong;

/** Lays out one chip's ops of one run in time. Ops on different sub-devices may overlap. */
final class Timeline {
    private long ops;
    private long busyNanos;
    private long earliestNanos;
    private long latestNanos;
    private long previousEndNanos;
    private double previousEndCycle = Double.NaN;
    private boolean known = true;

    /** Returns the op's start in nanoseconds after that of the first, unless a time or a gap up to here is unknown. */
    OptionalLong add(Op op) {
        // The gap before a run's first op is the wait for the host to start it.
        double latency = ops++ == 0 ? 0 : latencyNanos(op);
        known &= op.isTimed() && Math.abs(latency) / 1e9 <= Limits.MAX_SECONDS;
        if (!known) {
            return OptionalLong.empty();
        }
        long nanos = Math.round(op.seconds() * 1e9);
        long start = previousEndNanos + Math.round(latency);
        busyNanos += nanos;
        previousEndNanos = start + nanos;
        previousEndCycle = op.cycles().isPresent() ? op.cycles().get().end() : Double.NaN;
        earliestNanos = Math.min(earliestNanos, start);
        latestNanos = Math.max(latestNanos, previousEndNanos);
        known = Math.max(busyNanos, spanNanos()) / 1e9 <= Limits.MAX_SECONDS;
        return OptionalLong.of(start);
    }

    long ops() {
        return ops;
    }

    boolean isKnown() {
        return known;
    }

    /** The sum of the ops' times. */
    long busyNanos() {
        return busyNanos;
    }

    /** From the first start to the last end. */
    long spanNanos() {
        return latestNanos - earliestNanos;
    }

    /** The device's own report leaves the latency of an overlapping op empty, but has the clock. */
    private double latencyNanos(Op op) {
        if (op.cycles().isEmpty() || Double.isNaN(previousEndCycle)) {
            return op.latencyNanos().orElse(Double.NaN);
        }
        Op.Cycles cycles = op.cycles().get();
        return CycleCounter.between(previousEndCycle, cycles.start())
                * op.seconds()
                * 1e9
                / (cycles.end() - cycles.start());
    }
}
