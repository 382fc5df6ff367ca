package io.ttcensus.series;

import io.ttcensus.census.Family;
import io.ttcensus.fit.Fit;
import io.ttcensus.metrics.Metric;
import io.ttcensus.metrics.Series;
import java.util.function.Consumer;

/** A family's fit over one window. Without a line there are no coefficients. */
final class FitSeries {
    private static final String[] FIT = {"workload", "family", "window"};

    private static final Metric FIXED = Metric.gauge(
            "fit_fixed_seconds",
            "The fitted cost of a descriptor of no width. Trust it only with a good verdict.",
            FIT);
    private static final Metric PER_TILE = Metric.gauge(
            "fit_per_tile_seconds", "The fitted cost of each tile. Trust it only with a good verdict.", FIT);
    private static final Metric WORST_ERROR = Metric.gauge(
            "fit_worst_error_ratio", "The largest distance of a row's mean from the line, over that mean.", FIT);
    private static final Metric WIDTHS = Metric.gauge("fit_widths", "Distinct widths with clean descriptors.", FIT);
    private static final Metric VERDICT =
            Metric.gauge("fit_verdict", "1 for the verdict that applies.", "workload", "family", "window", "verdict");

    private FitSeries() {}

    static void add(String workload, Family family, String window, Consumer<Series> out) {
        String[] labels = {workload, family.name(), window};
        out.accept(WIDTHS.of(family.fit().widths(), labels));
        out.accept(VERDICT.of(
                1, workload, family.name(), window, family.fit().verdict().label()));
        if (family.fit() instanceof Fit.Line line) {
            out.accept(FIXED.of(line.fixedSeconds(), labels));
            out.accept(PER_TILE.of(line.perTileSeconds(), labels));
            out.accept(WORST_ERROR.of(line.worstError(), labels));
        }
    }
}
