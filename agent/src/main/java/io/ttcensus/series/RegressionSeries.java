package io.ttcensus.series;

import io.ttcensus.census.Family;
import io.ttcensus.census.Row;
import io.ttcensus.fit.Sums;
import io.ttcensus.metrics.Metric;
import io.ttcensus.metrics.Series;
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
        Sums sums = Sums.of(family.rows().stream().map(Row::point).toList());
        out.accept(N.of(sums.n().doubleValue(), workload, family.name()));
        out.accept(X.of(sums.x().doubleValue(), workload, family.name()));
        out.accept(XX.of(sums.xx().doubleValue(), workload, family.name()));
        out.accept(Y.of(sums.ySeconds(), workload, family.name()));
        out.accept(XY.of(sums.xySeconds(), workload, family.name()));
    }
}
