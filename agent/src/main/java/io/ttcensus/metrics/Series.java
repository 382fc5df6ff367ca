package io.ttcensus.metrics;

import java.util.List;

/** One value to export. A value that is not known has no series. */
public record Series(Metric metric, List<String> labelValues, double value) {}
