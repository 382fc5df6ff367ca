package io.ttcensus.metrics;

import io.ttcensus.time.Histogram;
import io.ttcensus.time.Scale;

/** One family's clean durations, on {@link Scale#DESCRIPTORS}. */
public record Distribution(String workload, String family, Histogram histogram, double sumSeconds) {}
