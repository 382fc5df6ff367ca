package io.ttcensus.agent.export;

import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;

/** One family's clean durations, on {@link Scale#DESCRIPTORS}. */
public record Distribution(String workload, String family, Histogram histogram, double sumSeconds) {}
