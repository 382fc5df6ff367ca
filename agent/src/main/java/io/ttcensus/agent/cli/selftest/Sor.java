package io.ttcensus.agent.cli.selftest;

import java.util.stream.IntStream;

/** One sweep of successive over-relaxation over a square grid inside a fixed border. */
final class Sor extends Problem {
    private static final double OMEGA = 1.25;

    private final int side;
    private final double[] start;

    Sor(int size) {
        super((int) Math.pow(Math.sqrt(size) + 2, 2), 6.0 * size);
        side = (int) Math.sqrt(result.length);
        start = noise(result.length, 2);
    }

    @Override
    void reset() {
        System.arraycopy(start, 0, result, 0, result.length);
    }

    @Override
    void solve() {
        for (int row = 1; row < side - 1; row++) {
            for (int at = row * side + 1; at < (row + 1) * side - 1; at++) {
                result[at] = OMEGA / 4 * (result[at - side] + result[at + side] + result[at - 1] + result[at + 1])
                        + (1 - OMEGA) * result[at];
            }
        }
    }

    /** Each point must have moved by omega times its residual, taken with the neighbours that it then had. */
    @Override
    boolean isRight() {
        return IntStream.range(0, result.length).allMatch(at -> {
            boolean border = at < side || at >= result.length - side || at % side == 0 || at % side == side - 1;
            double residual = border
                    ? 0
                    : (result[at - side] + result[at - 1] + start[at + 1] + start[at + side]) / 4 - start[at];
            return agree(result[at] - start[at], OMEGA * residual);
        });
    }
}
