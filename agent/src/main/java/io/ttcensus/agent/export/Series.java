package io.ttcensus.agent.export;

import java.util.List;

/** One value to export. A value that is not known has no series. */
public record Series(Metric metric, List<String> labelValues, double value) {}
