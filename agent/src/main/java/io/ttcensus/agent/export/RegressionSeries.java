package io.ttcensus.agent.export;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Point;
import io.ttcensus.census.fit.Sums;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.time.Elapsed;

/**
 * A family's regression sums, from which Prometheus can fit a line over any window and any set of hosts. Each is kept as
 * an exact integer and converted once, since a sum of doubles would drift enough to produce a false fit for a single width.
 */
final class RegressionSeries {
    private RegressionSeries() {}

    static void add(Family family, SeriesWriter out) {
        // Merged rows have no tile counts, so these counters would decrease. Stop exporting them instead.
        if (family.rows().stream().anyMatch(row -> row.key().isMerged())) {
            return;
        }
        Sums sums = Sums.of(Point.of(family.rows(), Tally::ops, Tally::time));
        out.counter("regression_descriptors_total", sums.n(), "Clean, unbatched descriptors: a regression's n.");
        out.counter("regression_tiles_total", sums.x(), "The sum of their tiles.");
        out.counter("regression_tiles_squared_total", sums.xx(), "The sum of their squared tiles.");
        out.counter("regression_seconds_total", new Elapsed(sums.y()).seconds(), "The sum of their times.");
        out.counter(
                "regression_tile_seconds_total",
                new Elapsed(sums.xy()).seconds(),
                "The sum of their tiles times their times.");
    }
}
