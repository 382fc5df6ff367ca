package io.ttcensus.census.steps;

import java.util.Optional;
import java.util.OptionalDouble;

/** What a workload is doing now. There is a rate only while it runs and steps have ended lately. */
public record Activity(State state, OptionalDouble tokensPerSecond, Optional<Hang> hang) {

    public enum State {
        RUNNING,
        IDLE,
        /** No op or step is ending, because the workload hangs. */
        HUNG
    }
}
