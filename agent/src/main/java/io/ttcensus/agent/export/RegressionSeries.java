package io.ttcensus.agent.export;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Point;
import io.ttcensus.census.fit.Sums;
import java.util.function.Consumer;

/**
 * A family's regression sums, from which Prometheus can fit a line over any window and any set of hosts. Each is kept as
 * an exact integer and converted once, since a sum of doubles would drift enough to invent a line for a single width.
 */
final class RegressionSeries {
    private static final Metric N = Metric.counter(
            "regression_descriptors_total", "Clean, unbatched descriptors: a regression's n.", "workload", "family");
    private static final Metric X =
            Metric.counter("regression_tiles_total", "The sum of their tiles.", "workload", "family");
    private static final Metric XX =
            Metric.counter("regression_tiles_squared_total", "The sum of their squared tiles.", "workload", "family");
    private static final Metric Y =
            Metric.counter("regression_seconds_total", "The sum of their times.", "workload", "family");
    private static final Metric XY = Metric.counter(
            "regression_tile_seconds_total", "The sum of their tiles times their times.", "workload", "family");

    private RegressionSeries() {}

    static void add(String workload, Family family, Consumer<Series> out) {
        Sums sums = Sums.of(family.rows().stream().map(Point::of).toList());
        out.accept(N.of(sums.n().doubleValue(), workload, family.name()));
        out.accept(X.of(sums.x().doubleValue(), workload, family.name()));
        out.accept(XX.of(sums.xx().doubleValue(), workload, family.name()));
        out.accept(Y.of(sums.ySeconds(), workload, family.name()));
        out.accept(XY.of(sums.xySeconds(), workload, family.name()));
    }
}
