package io.ttcensus.census.analysis;

import java.util.OptionalDouble;

/** What a workload is doing now. There is a rate only while it runs and steps have ended lately. */
public record Activity(State state, OptionalDouble tokensPerSecond) {
    public enum State {
        RUNNING,
        IDLE
    }
}
