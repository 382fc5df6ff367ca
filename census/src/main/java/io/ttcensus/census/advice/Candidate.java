package io.ttcensus.census.advice;

import io.ttcensus.census.limits.Blocking;
import io.ttcensus.census.limits.Grid;
import io.ttcensus.census.limits.Matmul;
import io.ttcensus.census.limits.MatmulModel;
import java.util.Optional;

/**
 * A legal way to run a matmul.
 *
 * @param grid none for a config that has no grid
 * @param inputCores how many cores the input must first be sharded over, or 0
 * @param reshardSeconds the time of the ops that bring the input into its layout, and the output back into the present one
 */
record Candidate(Route route, Matmul op, Blocking config, Optional<Grid> grid, int inputCores, double reshardSeconds) {
    /** What it changes, the least intrusive first. */
    enum Route {
        NONE,
        BLOCKS,
        WORKERS,
        GRID,
        WEIGHTS_LAYOUT
    }

    double seconds() {
        return MatmulModel.FITTED.seconds(op, config) + reshardSeconds;
    }
}
