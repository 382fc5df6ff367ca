package io.ttcensus.agent.export;

import io.ttcensus.census.analysis.Group;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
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

    private static final Metric FIXED_ERROR = Metric.gauge(
            "fit_fixed_stderr_seconds", "The standard error of the fixed cost, with three widths or more.", FIT);
    private static final Metric PER_TILE_ERROR = Metric.gauge(
            "fit_per_tile_stderr_seconds",
            "The standard error of the cost of each tile, with three widths or more.",
            FIT);

    private static final String[] FUNCTION = {"workload", "family", "function", "window"};
    private static final Metric FUNCTION_FIXED = Metric.gauge(
            "function_fit_fixed_seconds", "The fixed cost of one function of a family that has several.", FUNCTION);
    private static final Metric FUNCTION_PER_TILE =
            Metric.gauge("function_fit_per_tile_seconds", "That function's cost of each tile.", FUNCTION);
    private static final Metric FUNCTION_VERDICT = Metric.gauge(
            "function_fit_verdict",
            "1 for the verdict on that function's line.",
            "workload",
            "family",
            "function",
            "window",
            "verdict");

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
            line.standardErrors().ifPresent(errors -> {
                out.accept(FIXED_ERROR.of(errors.fixedSeconds(), labels));
                out.accept(PER_TILE_ERROR.of(errors.perTileSeconds(), labels));
            });
        }
    }

    static void add(String workload, Group function, String window, Consumer<Series> out) {
        if (function.fit() instanceof Fit.Line line) {
            String[] labels = {workload, function.family(), function.function(), window};
            out.accept(FUNCTION_FIXED.of(line.fixedSeconds(), labels));
            out.accept(FUNCTION_PER_TILE.of(line.perTileSeconds(), labels));
            out.accept(FUNCTION_VERDICT.of(
                    1,
                    workload,
                    function.family(),
                    function.function(),
                    window,
                    line.verdict().label()));
        }
    }
}
