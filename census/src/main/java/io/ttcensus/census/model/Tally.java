package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * Descriptors counted together. The clean ones are either warm-up or <i>steady</i>, and only the steady ones describe
 * what a descriptor costs.
 *
 * @param ops the clean descriptors, warm-up included
 * @param time of those
 * @param squaredSeconds the sum of the steady descriptors' squared times
 * @param recoveredTime of the whole brackets of the recovered descriptors
 * @param rearms including those of descriptors that then failed
 * @param untimedOps those that ran, and have no time
 * @param warmUpOps the part of {@code ops} that were a key's first call and took much longer than the next ones
 * @param stallTime the part of the steady time by which a few descriptors took much longer than the mean
 */
public record Tally(
        long ops,
        Elapsed time,
        double squaredSeconds,
        long recoveredOps,
        Elapsed recoveredTime,
        long rearms,
        long failedOps,
        Elapsed failedTime,
        long untimedOps,
        long warmUpOps,
        Elapsed warmUpTime,
        Elapsed stallTime) {
    public static final Tally ZERO = untimed(0);

    public static Tally untimed(long ops) {
        return new Tally(0, Elapsed.ZERO, 0, 0, Elapsed.ZERO, 0, 0, Elapsed.ZERO, ops, 0, Elapsed.ZERO, Elapsed.ZERO);
    }

    public static Tally clean(Elapsed time) {
        return clean(1, time, time.seconds() * time.seconds());
    }

    /** Steady descriptors alone. */
    public static Tally clean(long ops, Elapsed time, double squaredSeconds) {
        return ZERO.withClean(ops, time, squaredSeconds, 0, Elapsed.ZERO, Elapsed.ZERO);
    }

    public static Tally unclean(
            long recoveredOps, Elapsed recoveredTime, long rearms, long failedOps, Elapsed failedTime) {
        return new Tally(
                0,
                Elapsed.ZERO,
                0,
                recoveredOps,
                recoveredTime,
                rearms,
                failedOps,
                failedTime,
                0,
                0,
                Elapsed.ZERO,
                Elapsed.ZERO);
    }

    /** The same replays, failures and untimed descriptors, with other clean ones. */
    public Tally withClean(
            long cleanOps, Elapsed cleanTime, double squares, long warmUps, Elapsed warmUp, Elapsed stalls) {
        return new Tally(
                cleanOps,
                cleanTime,
                squares,
                recoveredOps,
                recoveredTime,
                rearms,
                failedOps,
                failedTime,
                untimedOps,
                warmUps,
                warmUp,
                stalls);
    }

    @SuppressWarnings("ReferenceEquality")
    public Tally plus(Tally other) {
        return this == ZERO ? other : combine(other, 1);
    }

    public Tally minus(Tally other) {
        return combine(other, -1);
    }

    private Tally combine(Tally other, int sign) {
        return new Tally(
                Math.addExact(ops, sign * other.ops),
                add(time, other.time, sign),
                squaredSeconds + sign * other.squaredSeconds,
                Math.addExact(recoveredOps, sign * other.recoveredOps),
                add(recoveredTime, other.recoveredTime, sign),
                Math.addExact(rearms, sign * other.rearms),
                Math.addExact(failedOps, sign * other.failedOps),
                add(failedTime, other.failedTime, sign),
                Math.addExact(untimedOps, sign * other.untimedOps),
                Math.addExact(warmUpOps, sign * other.warmUpOps),
                add(warmUpTime, other.warmUpTime, sign),
                add(stallTime, other.stallTime, sign));
    }

    private static Elapsed add(Elapsed held, Elapsed amount, int sign) {
        return sign > 0 ? held.plus(amount) : held.minus(amount);
    }

    /** Whether no count is lower than in {@code earlier}. */
    public boolean covers(Tally earlier) {
        return ops >= earlier.ops
                && time.compareTo(earlier.time) >= 0
                && recoveredOps >= earlier.recoveredOps
                && recoveredTime.compareTo(earlier.recoveredTime) >= 0
                && rearms >= earlier.rearms
                && failedOps >= earlier.failedOps
                && failedTime.compareTo(earlier.failedTime) >= 0
                && untimedOps >= earlier.untimedOps
                && warmUpOps >= earlier.warmUpOps
                && warmUpTime.compareTo(earlier.warmUpTime) >= 0
                && stallTime.compareTo(earlier.stallTime) >= 0;
    }

    public boolean isEmpty() {
        return ops == 0 && recoveredOps == 0 && failedOps == 0 && untimedOps == 0 && warmUpOps == 0;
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
        return untimed(untimedOps).withClean(ops, time, squaredSeconds, warmUpOps, warmUpTime, stallTime);
    }

    /** The same replays, failures and untimed descriptors, and no clean one. */
    public Tally withoutClean() {
        return withClean(0, Elapsed.ZERO, 0, 0, Elapsed.ZERO, Elapsed.ZERO);
    }

    /** As if each warm-up call had taken the mean time of the steady ones. */
    public Tally asIfWarm() {
        if (warmUpOps == 0) {
            return this;
        }
        double extra = meanSeconds() * (double) warmUpOps;
        return withClean(
                ops,
                steadyTime().plus(Elapsed.ofSeconds(extra)),
                squaredSeconds + extra * meanSeconds(),
                0,
                Elapsed.ZERO,
                stallTime);
    }

    /**
     * For a part of a recording. Warm-up is counted at a key's eighth sample, so a part can have the count without the
     * first sample itself. The steady squares are then too small for the steady time, and the count is taken back.
     */
    public Tally withoutEarlierWarmUp() {
        if (warmUpOps == 0) {
            return this;
        }
        double warmUpSquares = warmUpTime.seconds() * warmUpTime.secondsPer(warmUpOps);
        boolean isPresent = steadyOps() > 0
                && steadyTime().compareTo(Elapsed.ZERO) >= 0
                && steadyTime().seconds() * meanSeconds() - squaredSeconds < warmUpSquares / 100;
        return isPresent ? this : withClean(ops, time, squaredSeconds + warmUpSquares, 0, Elapsed.ZERO, stallTime);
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
        long steady = scaled(steadyOps(), factor);
        long warmUps = scaled(warmUpOps, factor);
        long recovered = scaled(recoveredOps, factor);
        long failed = scaled(failedOps, factor);
        Elapsed warmUp = scaled(warmUpTime, warmUpOps, warmUps);
        return new Tally(
                steady + warmUps,
                scaled(steadyTime(), steadyOps(), steady).plus(warmUp),
                steady == 0 ? 0 : squaredSeconds * (double) steady / (double) steadyOps(),
                recovered,
                scaled(recoveredTime, recoveredOps, recovered),
                scaled(rearms, factor),
                failed,
                scaled(failedTime, failedOps, failed),
                scaled(untimedOps, factor),
                warmUps,
                warmUp,
                scaled(stallTime, steadyOps(), steady));
    }

    private static long scaled(long count, double factor) {
        return count == 0 ? 0 : Math.max(1, Math.round((double) count * factor));
    }

    private static Elapsed scaled(Elapsed time, long count, long newCount) {
        return count == 0 ? time : Elapsed.ofSeconds(time.secondsPer(count) * (double) newCount);
    }

    /** Clean, recovered and failed time together. */
    public Elapsed wholeTime() {
        return time.plus(recoveredTime).plus(failedTime);
    }

    public long steadyOps() {
        return ops - warmUpOps;
    }

    public Elapsed steadyTime() {
        return time.minus(warmUpTime);
    }

    /** The mean of the steady descriptors. There must be a clean one. */
    public double meanSeconds() {
        // A reader can see a warm-up just before the samples that showed it, if those ran on other threads.
        return steadyOps() == 0 ? time.secondsPer(ops) : steadyTime().secondsPer(steadyOps());
    }

    /** The standard deviation of the steady times. It needs two and their squares, which a saved report may lack. */
    public OptionalDouble deviationSeconds() {
        if (steadyOps() < 2 || (squaredSeconds == 0 && !steadyTime().isZero())) {
            return OptionalDouble.empty();
        }
        double spread = squaredSeconds - steadyTime().seconds() * meanSeconds();
        // Below this, what is left of the subtractions is only rounding.
        double rounding = 1e-10 * squaredSeconds + 1e-13 * warmUpTime.seconds() * warmUpTime.seconds();
        return OptionalDouble.of(spread < rounding ? 0 : Math.sqrt(spread / (double) (steadyOps() - 1)));
    }
}
