package io.ttcensus.agent.export;

import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.util.List;

/** A histogram of times, as one set of labels has it. */
public record Distribution(
        String name,
        String help,
        List<String> labels,
        List<String> labelValues,
        Scale scale,
        Histogram histogram,
        double sumSeconds) {
    /** The buckets, the sum and the count. */
    int seriesCount() {
        return scale.buckets() + 2;
    }
}
