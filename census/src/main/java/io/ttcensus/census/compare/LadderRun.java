package io.ttcensus.census.compare;

import io.ttcensus.census.model.Workload;

/** What one workload recorded in a run that asked for a batch depth. */
public record LadderRun(long depth, Workload workload) {}
