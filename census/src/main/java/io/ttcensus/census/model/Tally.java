package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * Descriptors counted together. {@code ops}, {@code time} and {@code squaredSeconds} cover the clean ones alone. A
 * recovered descriptor's time is its whole bracket. {@code rearms} includes those of descriptors that then failed. {@code untimedOps} ran, and have no time.
 */
public record Tally(
        long ops,
        Elapsed time,
        double squaredSeconds,
        long recoveredOps,
        Elapsed recoveredTime,
        long rearms,
        long failedOps,
        long untimedOps) {
    public static final Tally ZERO = untimed(0);

    public static Tally untimed(long ops) {
        return new Tally(0, Elapsed.ZERO, 0, 0, Elapsed.ZERO, 0, 0, ops);
    }

    public static Tally clean(Elapsed time) {
        return clean(1, time, time.seconds() * time.seconds());
    }

    /** Clean descriptors alone. */
    public static Tally clean(long ops, Elapsed time, double squaredSeconds) {
        return new Tally(ops, time, squaredSeconds, 0, Elapsed.ZERO, 0, 0, 0);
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
                Math.addExact(failedOps, other.failedOps),
                Math.addExact(untimedOps, other.untimedOps));
    }

    public Tally minus(Tally other) {
        return new Tally(
                ops - other.ops,
                time.minus(other.time),
                squaredSeconds - other.squaredSeconds,
                recoveredOps - other.recoveredOps,
                recoveredTime.minus(other.recoveredTime),
                rearms - other.rearms,
                failedOps - other.failedOps,
                untimedOps - other.untimedOps);
    }

    /** Whether no count is lower than in {@code earlier}. */
    public boolean covers(Tally earlier) {
        return ops >= earlier.ops
                && time.compareTo(earlier.time) >= 0
                && recoveredOps >= earlier.recoveredOps
                && recoveredTime.compareTo(earlier.recoveredTime) >= 0
                && rearms >= earlier.rearms
                && failedOps >= earlier.failedOps
                && untimedOps >= earlier.untimedOps;
    }

    public boolean isEmpty() {
        return ops == 0 && recoveredOps == 0 && failedOps == 0 && untimedOps == 0;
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

    /** What a variant can hold: the clean descriptors and the untimed ones. */
    public Tally cleanAndUntimed() {
        return new Tally(ops, time, squaredSeconds, 0, Elapsed.ZERO, 0, 0, untimedOps);
    }

    /** The descriptors that ran without a replay or a failure, timed or not. */
    public long plainOps() {
        return Math.addExact(ops, untimedOps);
    }

    /** Whether over 1% of those have no time, so that the measured time does not represent them all. */
    public boolean lacksTimes() {
        return untimedOps > ops / 99;
    }

    /** Multiplies every count and time by {@code factor}, and keeps the means. */
    public Tally scaled(double factor) {
        long clean = scaled(ops, factor);
        long recovered = scaled(recoveredOps, factor);
        return new Tally(
                clean,
                ops == 0 ? time : Elapsed.ofSeconds(meanSeconds() * (double) clean),
                ops == 0 ? 0 : squaredSeconds * (double) clean / (double) ops,
                recovered,
                recoveredOps == 0
                        ? recoveredTime
                        : Elapsed.ofSeconds(recoveredTime.secondsPer(recoveredOps) * (double) recovered),
                scaled(rearms, factor),
                scaled(failedOps, factor),
                scaled(untimedOps, factor));
    }

    private static long scaled(long count, double factor) {
        return count == 0 ? 0 : Math.max(1, Math.round((double) count * factor));
    }

    /** The same replays, failures and untimed descriptors, and no clean one. */
    public Tally withoutClean() {
        return new Tally(0, Elapsed.ZERO, 0, recoveredOps, recoveredTime, rearms, failedOps, untimedOps);
    }

    /** Clean and recovered time together. */
    public Elapsed wholeTime() {
        return time.plus(recoveredTime);
    }

    /** The clean mean. There must be a clean descriptor. */
    public double meanSeconds() {
        return time.secondsPer(ops);
    }

    /** The standard deviation of the clean times. It needs two descriptors and their squares, which a saved report may lack. */
    public OptionalDouble deviationSeconds() {
        if (ops < 2 || (squaredSeconds == 0 && !time.isZero())) {
            return OptionalDouble.empty();
        }
        double spread = squaredSeconds - time.seconds() * meanSeconds();
        // Below this, what is left of the subtraction is only rounding.
        return OptionalDouble.of(spread < 1e-10 * squaredSeconds ? 0 : Math.sqrt(spread / (double) (ops - 1)));
    }
}
