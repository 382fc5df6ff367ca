package io.ttcensus.report;

import io.ttcensus.census.Census;

/** A census whose workloads have distinct names, and where it came from. Every output is a function of one. */
public record Report(Census census, Origin origin) {}
