package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.util.Arrays;
import java.util.List;

/**
 * The sums over a workload's steps. The segment reader, the arithmetic and the JSON all follow this list, so a new
 * counter is one line here and one in the probe's {@code layout.h}. The order is that of the segment: add at the end.
 */
public enum StepCounter {
    STEPS(Unit.COUNT),
    TOKENS(Unit.COUNT),
    /** The tokens of the timed steps. A step whose start is unknown is counted but not timed. */
    TIMED_TOKENS(Unit.COUNT),
    TIME(Unit.TIME),
    /** The part of {@link #EXAMINED_TIME} that was spent in no descriptor. */
    OUTSIDE_TIME(Unit.TIME),
    /** The time of the steps whose time outside descriptors is known. */
    EXAMINED_TIME(Unit.TIME),
    /** The steps that stated their context, which is the users' mean position in their sequences. */
    CONTEXT_STEPS(Unit.COUNT),
    CONTEXT_SUM(Unit.REAL),
    /** The steps that stated how long the host waited for the card. */
    WAITED_STEPS(Unit.COUNT),
    WAITED_TIME(Unit.TIME),
    /** The time of the steps for which the kernel said how long their thread waited for a CPU. */
    CPU_WATCHED_TIME(Unit.TIME),
    CPU_WAIT_TIME(Unit.TIME),
    /** The time that was not idle, summed over processes and streams. */
    ACTIVE_TIME(Unit.TIME),
    /** The tokens that were made in that time. */
    ACTIVE_TOKENS(Unit.COUNT),
    /** The pauses that were taken for idle because they were long, where nothing said who waited. */
    ASSUMED_IDLE_TIME(Unit.TIME),
    /** The tokens that came from prefills. They are not in {@link #TOKENS}. */
    FIRST_TOKENS(Unit.COUNT),
    /** The steps that threw. They are in no other counter. */
    FAILED_STEPS(Unit.COUNT),
    FAILED_TIME(Unit.TIME);

    /** The type of a counter's value is that of its unit's zero. */
    @SuppressWarnings("ImmutableEnumChecker")
    public enum Unit {
        COUNT(0L),
        TIME(Elapsed.ZERO),
        REAL(0.0);

        private final Object zero;

        Unit(Object zero) {
            this.zero = zero;
        }

        public Object zero() {
            return zero;
        }
    }

    private final Unit unit;

    StepCounter(Unit unit) {
        this.unit = unit;
    }

    /** This counter and those after it, in order. */
    public List<StepCounter> andLater() {
        return Arrays.stream(values()).dropWhile(counter -> counter != this).toList();
    }

    public Unit unit() {
        return unit;
    }
}
