package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;

/**
 * Decode steps. A step whose start is unknown is counted but not timed: {@code time} and {@code durations} cover the
 * steps that made {@code timedTokens}. In the same way {@code outsideTime}, spent in no descriptor, is a part of
 * {@code examinedTime}, the time of the steps for which it is known.
 */
public record Steps(
        long steps,
        long tokens,
        long timedTokens,
        Elapsed time,
        Elapsed outsideTime,
        Elapsed examinedTime,
        Histogram durations,
        StepDetails details) {
    public static final Steps NONE = untimed(0, 0);

    public Steps(
            long steps,
            long tokens,
            long timedTokens,
            Elapsed time,
            Elapsed outsideTime,
            Elapsed examinedTime,
            Histogram durations) {
        this(steps, tokens, timedTokens, time, outsideTime, examinedTime, durations, StepDetails.NONE);
    }

    public Steps with(StepDetails other) {
        return new Steps(steps, tokens, timedTokens, time, outsideTime, examinedTime, durations, other);
    }

    public static Steps untimed(long steps, long tokens) {
        return new Steps(steps, tokens, 0, Elapsed.ZERO, Elapsed.ZERO, Elapsed.ZERO, Histogram.EMPTY);
    }

    /** The histogram alone, to be added to the counts. */
    public static Steps ofDurations(Histogram durations) {
        return new Steps(0, 0, 0, Elapsed.ZERO, Elapsed.ZERO, Elapsed.ZERO, durations);
    }

    public Steps plus(Steps other) {
        return new Steps(
                Math.addExact(steps, other.steps),
                Math.addExact(tokens, other.tokens),
                Math.addExact(timedTokens, other.timedTokens),
                time.plus(other.time),
                outsideTime.plus(other.outsideTime),
                examinedTime.plus(other.examinedTime),
                durations.plus(other.durations),
                details.plus(other.details));
    }

    public Steps minus(Steps other) {
        return new Steps(
                steps - other.steps,
                tokens - other.tokens,
                timedTokens - other.timedTokens,
                time.minus(other.time),
                outsideTime.minus(other.outsideTime),
                examinedTime.minus(other.examinedTime),
                durations.minus(other.durations),
                details.minus(other.details));
    }

    boolean covers(Steps earlier) {
        return steps >= earlier.steps
                && tokens >= earlier.tokens
                && timedTokens >= earlier.timedTokens
                && time.compareTo(earlier.time) >= 0
                && outsideTime.compareTo(earlier.outsideTime) >= 0
                && examinedTime.compareTo(earlier.examinedTime) >= 0
                && durations.covers(earlier.durations)
                && details.covers(earlier.details);
    }
}
