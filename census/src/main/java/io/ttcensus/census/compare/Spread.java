package io.ttcensus.census.compare;

import io.ttcensus.census.model.text.Units;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** The least and the most that several baselines took. */
public record Spread(double leastSeconds, double mostSeconds) {
    static Optional<Spread> of(DoubleStream seconds) {
        DoubleSummaryStatistics all = seconds.summaryStatistics();
        return all.getCount() < 2 ? Optional.empty() : Optional.of(new Spread(all.getMin(), all.getMax()));
    }

    boolean holds(double seconds) {
        return seconds >= leastSeconds && seconds <= mostSeconds;
    }

    @Override
    public String toString() {
        return Units.time(leastSeconds) + " to " + Units.time(mostSeconds);
    }
}
