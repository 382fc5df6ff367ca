package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Labelled;

/** The clock that measured a workload's times. Times from two clocks are never added or compared. A segment has the ordinal. */
public enum Clock implements Labelled {
    /** The host's, from submit to completion. */
    HOST,
    /** The device profiler's kernel duration. */
    KERNEL,
    /** The runtime's real-time profiler on the card. */
    REALTIME
}
