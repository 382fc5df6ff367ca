package io.ttcensus.agent.cli.selftest;

import java.util.stream.IntStream;

/** One sweep of successive over-relaxation over a square grid inside a fixed border. */
final class Sor implements Problem {
    private static final double OMEGA = 1.25;

    private final int side;
    private final double[] start;
    private final double[] grid;

    Sor(int tiles) {
        side = (int) Math.sqrt((double) tiles * TILE_SIZE) + 2;
        start = Problem.noise(side * side, 2);
        grid = start.clone();
    }

    @Override
    public void reset() {
        System.arraycopy(start, 0, grid, 0, grid.length);
    }

    @Override
    public void solve() {
        for (int row = 1; row < side - 1; row++) {
            for (int at = row * side + 1; at < (row + 1) * side - 1; at++) {
                grid[at] = OMEGA / 4 * (grid[at - side] + grid[at + side] + grid[at - 1] + grid[at + 1])
                        + (1 - OMEGA) * grid[at];
            }
        }
    }

    @Override
    public double flops() {
        return 6.0 * (side - 2) * (side - 2);
    }

    @Override
    public double[] result() {
        return grid;
    }

    /** Each point must have moved by omega times its residual, taken with the neighbours that it then had. */
    @Override
    public boolean isRight() {
        return IntStream.range(0, grid.length).allMatch(at -> {
            boolean border = at < side || at >= grid.length - side || at % side == 0 || at % side == side - 1;
            double residual =
                    border ? 0 : (grid[at - side] + grid[at - 1] + start[at + 1] + start[at + side]) / 4 - start[at];
            return Problem.agree(grid[at] - start[at], OMEGA * residual);
        });
    }
}
