package io.ttcensus.census.steps;

import java.util.Optional;
import java.util.OptionalDouble;

/** What a workload is doing now. There is a rate only while it runs and steps have ended lately. */
public record Activity(
        State state, OptionalDouble tokensPerSecond, Optional<Hang> hang, Optional<LatencyTrend> latencyTrend) {
    public Activity(State state, OptionalDouble tokensPerSecond, Optional<Hang> hang) {
        this(state, tokensPerSecond, hang, Optional.empty());
    }

    public Activity with(Optional<LatencyTrend> trend) {
        return new Activity(state, tokensPerSecond, hang, trend);
    }

    public enum State {
        RUNNING,
        IDLE,
        /** No op or step is ending, because the workload hangs. */
        HUNG
    }
}
