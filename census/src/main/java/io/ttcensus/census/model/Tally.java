package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * Descriptors counted together. {@code ops}, {@code time} and {@code squaredSeconds} cover the clean ones alone. A
 * recovered descriptor's time is its whole bracket. {@code rearms} includes those of descriptors that then failed.
 */
public record Tally(
        long ops,
        Elapsed time,
        double squaredSeconds,
        long recoveredOps,
        Elapsed recoveredTime,
        long rearms,
        long failedOps) {
    public static final Tally ZERO = new Tally(0, Elapsed.ZERO, 0, 0, Elapsed.ZERO, 0, 0);

    public static Tally clean(Elapsed time) {
        return clean(1, time, time.seconds() * time.seconds());
    }

    /** Clean descriptors alone. */
    public static Tally clean(long ops, Elapsed time, double squaredSeconds) {
        return new Tally(ops, time, squaredSeconds, 0, Elapsed.ZERO, 0, 0);
    }

    public static Tally recovered(Elapsed time, long rearms) {
        return new Tally(0, Elapsed.ZERO, 0, 1, time, rearms, 0);
    }

    @SuppressWarnings("ReferenceEquality")
    public Tally plus(Tally other) {
        if (this == ZERO) {
            return other;
        }
        return new Tally(
                Math.addExact(ops, other.ops),
                time.plus(other.time),
                squaredSeconds + other.squaredSeconds,
                Math.addExact(recoveredOps, other.recoveredOps),
                recoveredTime.plus(other.recoveredTime),
                Math.addExact(rearms, other.rearms),
                Math.addExact(failedOps, other.failedOps));
    }

    public Tally minus(Tally other) {
        return new Tally(
                ops - other.ops,
                time.minus(other.time),
                squaredSeconds - other.squaredSeconds,
                recoveredOps - other.recoveredOps,
                recoveredTime.minus(other.recoveredTime),
                rearms - other.rearms,
                failedOps - other.failedOps);
    }

    /** Whether no count is lower than in {@code earlier}. */
    public boolean covers(Tally earlier) {
        return ops >= earlier.ops
                && time.compareTo(earlier.time) >= 0
                && recoveredOps >= earlier.recoveredOps
                && recoveredTime.compareTo(earlier.recoveredTime) >= 0
                && rearms >= earlier.rearms
                && failedOps >= earlier.failedOps;
    }

    public boolean isEmpty() {
        return ops == 0 && recoveredOps == 0 && failedOps == 0;
    }

    /** The descriptors that were replayed or given up on. */
    public long uncleanOps() {
        return Math.addExact(recoveredOps, failedOps);
    }

    public long allOps() {
        return Math.addExact(ops, uncleanOps());
    }

    public static Tally sum(Stream<Tally> tallies) {
        return tallies.reduce(ZERO, Tally::plus);
    }

    public Tally onlyClean() {
        return clean(ops, time, squaredSeconds);
    }

    /** The same replays and failures, and no clean descriptor. */
    public Tally withoutClean() {
        return new Tally(0, Elapsed.ZERO, 0, recoveredOps, recoveredTime, rearms, failedOps);
    }

    /** Clean and recovered time together. */
    public Elapsed wholeTime() {
        return time.plus(recoveredTime);
    }

    /** The clean mean. There must be a clean descriptor. */
    public double meanSeconds() {
        return time.secondsPer(ops);
    }

    /** The standard deviation of the clean times. It takes two, and a saved report may lack their squares. */
    public OptionalDouble deviationSeconds() {
        if (ops < 2 || (squaredSeconds == 0 && !time.isZero())) {
            return OptionalDouble.empty();
        }
        double spread = squaredSeconds - time.seconds() * meanSeconds();
        // Below this, what is left of the subtraction is only rounding.
        return OptionalDouble.of(spread < 1e-10 * squaredSeconds ? 0 : Math.sqrt(spread / (double) (ops - 1)));
    }
}
