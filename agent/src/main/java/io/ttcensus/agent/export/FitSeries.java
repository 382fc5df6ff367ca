package io.ttcensus.agent.export;

import io.ttcensus.census.fit.Fit;

/** A family's fit over one window. Without a line there are no coefficients. */
final class FitSeries {
    private static final String CAUTION = " Trust it only with a good verdict.";

    private FitSeries() {}

    static void add(Fit fit, SeriesWriter out) {
        out.gauge("fit_widths", fit.widths(), "Distinct widths with clean descriptors.");
        out.with("verdict", fit.verdict().label()).gauge("fit_verdict", 1, "1 for the verdict that applies.");
        if (fit instanceof Fit.Line line) {
            out.gauge(
                    "fit_fixed_seconds",
                    line.fixedSeconds(),
                    "The fitted cost of a descriptor of zero tiles." + CAUTION);
            out.gauge("fit_per_tile_seconds", line.perTileSeconds(), "The fitted cost of each tile." + CAUTION);
            out.gauge(
                    "fit_worst_error_ratio",
                    line.worstError(),
                    "The largest distance of a row's mean from the fitted line, divided by that mean.");
            line.standardErrors().ifPresent(errors -> {
                out.gauge(
                        "fit_fixed_stderr_seconds",
                        errors.fixedSeconds(),
                        "The standard error of the fixed cost, with three widths or more.");
                out.gauge(
                        "fit_per_tile_stderr_seconds",
                        errors.perTileSeconds(),
                        "The standard error of the cost of each tile, with three widths or more.");
            });
        }
    }

    static void addFunction(Fit fit, SeriesWriter out) {
        if (fit instanceof Fit.Line line) {
            out.gauge(
                    "function_fit_fixed_seconds",
                    line.fixedSeconds(),
                    "The fixed cost of one function of a family that has several.");
            out.gauge("function_fit_per_tile_seconds", line.perTileSeconds(), "That function's cost of each tile.");
            out.with("verdict", line.verdict().label())
                    .gauge("function_fit_verdict", 1, "1 for the verdict on that function's line.");
        }
    }
}
