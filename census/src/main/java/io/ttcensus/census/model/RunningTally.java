package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;

/** The sum that {@link Tally#plus} would give, without big numbers for the whole nanoseconds of a profile. */
final class RunningTally {
    /** With at most 15 digits, a decimal is the shortest that names its double. */
    private static final long MOST_EXACT_NANOS = 999_999_999_999_999L;

    private long ops;
    private long nanos;
    private Elapsed otherTime = Elapsed.ZERO;
    private double squaredSeconds;
    private Tally recovered = Tally.ZERO;

    /** Returns the sample's {@link Elapsed#ceilNanos}. It must be valid. */
    long addClean(double seconds) {
        ops++;
        long whole = Math.round(seconds * 1e9);
        if (whole / 1e9 == seconds && whole <= MOST_EXACT_NANOS && whole <= Long.MAX_VALUE - nanos) {
            nanos += whole;
            squaredSeconds += seconds * seconds;
            return whole;
        }
        Tally sample = Tally.clean(Elapsed.ofSeconds(seconds));
        otherTime = otherTime.plus(sample.time());
        squaredSeconds += sample.squaredSeconds();
        return sample.time().ceilNanos();
    }

    void addRecovered(double seconds, long rearms) {
        recovered = recovered.plus(Tally.recovered(Elapsed.ofSeconds(seconds), rearms));
    }

    Tally tally() {
        return new Tally(ops, Elapsed.ofNanos(nanos).plus(otherTime), squaredSeconds, 0, Elapsed.ZERO, 0, 0)
                .plus(recovered);
    }
}
