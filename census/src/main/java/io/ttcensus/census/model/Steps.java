package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * Everything that is known about a workload's steps.
 *
 * @param counters each of the type that its unit names
 * @param durations of the timed steps
 * @param byDevice for each chip, the steps of the processes or streams that used it. Data-parallel ranks each have their own.
 */
public record Steps(
        Map<StepCounter, Object> counters,
        Histogram durations,
        Map<Long, Long> byDevice,
        DecodePeriods periods,
        Latency latency,
        StepLog log) {
    public static final Steps NONE = of(Map.of());

    private static final double MAX_CPU_WAIT_SHARE = 0.1;

    public Steps {
        counters = Counters.withoutZeros(counters);
        byDevice = Counters.withoutZeros(byDevice);
    }

    public static Steps of(Map<StepCounter, Object> counters) {
        return new Steps(counters, Histogram.EMPTY, Map.of(), DecodePeriods.NONE, Latency.NONE, StepLog.NONE);
    }

    public static Steps untimed(long steps, long tokens) {
        return of(Map.of(StepCounter.STEPS, steps, StepCounter.TOKENS, tokens));
    }

    public Object value(StepCounter counter) {
        return counters.getOrDefault(counter, counter.unit().zero());
    }

    public long count(StepCounter counter) {
        return (Long) value(counter);
    }

    public Elapsed time(StepCounter counter) {
        return (Elapsed) value(counter);
    }

    public double sum(StepCounter counter) {
        return (Double) value(counter);
    }

    public long steps() {
        return count(StepCounter.STEPS);
    }

    public long tokens() {
        return count(StepCounter.TOKENS);
    }

    /** Whether the source said who got the tokens. */
    public boolean hasUsers() {
        return count(StepCounter.FIRST_TOKENS) > 0 || !latency.byUsers().isEmpty();
    }

    /** All the tokens that users got, their first ones included. */
    public long deliveredTokens() {
        return tokens() + count(StepCounter.FIRST_TOKENS);
    }

    public long timedTokens() {
        return count(StepCounter.TIMED_TOKENS);
    }

    public Elapsed time() {
        return time(StepCounter.TIME);
    }

    public Elapsed outsideTime() {
        return time(StepCounter.OUTSIDE_TIME);
    }

    public Elapsed examinedTime() {
        return time(StepCounter.EXAMINED_TIME);
    }

    /** The share of step time for which the decode thread was ready to run and had no CPU, where the kernel says. */
    public OptionalDouble cpuWaitShare() {
        Elapsed watched = time(StepCounter.CPU_WATCHED_TIME);
        return watched.isZero()
                ? OptionalDouble.empty()
                : OptionalDouble.of(time(StepCounter.CPU_WAIT_TIME).seconds() / watched.seconds());
    }

    /** Whether that share is so high that no time on the host's clock can be trusted. */
    public boolean isHostBusy() {
        return cpuWaitShare().orElse(0) > MAX_CPU_WAIT_SHARE;
    }

    /**
     * The steps over which each chip's time is spread. When a process first uses a chip, {@code byDevice} gains all of
     * that process's steps at once, which can be more than a recent window has. Such a chip gets as many steps as the
     * busiest of the others.
     */
    public Map<Long, Long> stepsOnDevices() {
        long most = byDevice.values().stream()
                .filter(count -> count > 0 && count <= steps())
                .max(Long::compare)
                .orElse(steps());
        Map<Long, Long> capped = new HashMap<>(byDevice);
        capped.replaceAll((_, count) -> count < 0 ? most : Math.min(count, most));
        return Counters.withoutZeros(capped);
    }

    /** With that counter set to another value. */
    public Steps with(StepCounter counter, Object value) {
        return new Steps(
                Maps.merge(counters, Map.of(counter, value), (_, other) -> other),
                durations,
                byDevice,
                periods,
                latency,
                log);
    }

    public Steps with(Histogram other) {
        return new Steps(counters, other, byDevice, periods, latency, log);
    }

    public Steps with(DecodePeriods other) {
        return new Steps(counters, durations, byDevice, other, latency, log);
    }

    public Steps with(Latency other) {
        return new Steps(counters, durations, byDevice, periods, other, log);
    }

    public Steps with(StepLog other) {
        return new Steps(counters, durations, byDevice, periods, latency, other);
    }

    public Steps withDevices(Map<Long, Long> other) {
        return new Steps(counters, durations, other, periods, latency, log);
    }

    public Steps plus(Steps other) {
        return new Steps(
                Counters.plus(counters, other.counters),
                durations.plus(other.durations),
                Counters.plus(byDevice, other.byDevice),
                periods.plus(other.periods),
                latency.plus(other.latency),
                log.plus(other.log));
    }

    /** What was counted since {@code earlier}. It has no single steps. */
    public Steps minus(Steps earlier) {
        return new Steps(
                Counters.minus(counters, earlier.counters),
                durations.minus(earlier.durations),
                Counters.minus(byDevice, earlier.byDevice),
                periods.after(earlier.periods),
                latency.minus(earlier.latency),
                StepLog.ofCounts(Counters.minus(log.slowCounts(), earlier.log.slowCounts())));
    }

    /** {@code byDevice} is left out, since it falls when the probe finds that a process has independent streams. */
    boolean covers(Steps earlier) {
        return Counters.covers(counters, earlier.counters)
                && !durations.minus(earlier.durations).hasNegativeCount()
                && latency.covers(earlier.latency)
                && Counters.covers(log.slowCounts(), earlier.log.slowCounts());
    }
}
