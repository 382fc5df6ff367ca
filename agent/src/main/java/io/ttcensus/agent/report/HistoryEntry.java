package io.ttcensus.agent.report;

import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.time.Instant;
import java.util.Optional;

/**
 * What a list shows of one workload's counts over one stretch of time.
 *
 * @param id 0 until the stretch has ended
 * @param user the uid of its processes, which an earlier release did not record
 * @param seconds the time of its timed steps
 * @param endedInStep whether a process ended with a step or a descriptor in flight, as it does in a crash or a hang
 */
public record HistoryEntry(
        long id,
        String workload,
        Optional<Long> user,
        Optional<String> build,
        Instant began,
        Instant ended,
        long steps,
        long tokens,
        Elapsed seconds,
        long slowSteps,
        boolean endedInStep) {

    public static HistoryEntry of(Workload counts, Optional<Long> user, Period period, boolean endedInStep) {
        return new HistoryEntry(
                0,
                counts.name(),
                user,
                counts.settings().build(),
                period.began(),
                period.ended(),
                counts.steps().steps(),
                counts.steps().tokens(),
                counts.steps().time(),
                counts.log().slowCount(),
                endedInStep);
    }

    public HistoryEntry withId(long other) {
        return new HistoryEntry(
                other, workload, user, build, began, ended, steps, tokens, seconds, slowSteps, endedInStep);
    }

    public Period period() {
        return new Period(began, ended);
    }
}
