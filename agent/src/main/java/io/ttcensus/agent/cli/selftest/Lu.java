package io.ttcensus.agent.cli.selftest;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Factors a square matrix with partial pivoting. Its work grows as its tiles to the power 1.5, so no line fits it. */
final class Lu extends Problem {
    private final int side;
    private final double[] matrix;
    private final int[] order;

    Lu(int size) {
        super(size, 2.0 / 3 * size * Math.sqrt(size));
        side = (int) Math.sqrt(size);
        matrix = noise(size, 8);
        order = new int[side];
    }

    @Override
    void reset() {
        System.arraycopy(matrix, 0, result, 0, matrix.length);
        Arrays.setAll(order, row -> row);
    }

    /** Rows are never moved: {@code order} holds their permutation. */
    @Override
    void solve() {
        for (int column = 0; column < side; column++) {
            choosePivot(column);
            for (int place = column + 1; place < side; place++) {
                eliminate(order[place] * side, order[column] * side, column);
            }
        }
    }

    private void choosePivot(int column) {
        int best = column;
        for (int place = column + 1; place < side; place++) {
            best = Math.abs(factor(place, column)) > Math.abs(factor(best, column)) ? place : best;
        }
        int row = order[best];
        order[best] = order[column];
        order[column] = row;
    }

    private void eliminate(int row, int pivotRow, int column) {
        double multiple = result[row + column] / result[pivotRow + column];
        result[row + column] = multiple;
        for (int rest = column + 1; rest < side; rest++) {
            result[row + rest] -= multiple * result[pivotRow + rest];
        }
    }

    private double factor(int place, int column) {
        return result[order[place] * side + column];
    }

    /** L(Ux) must equal the reordered Ax. */
    @Override
    boolean isRight() {
        double[] x = noise(side, 9);
        double[] upper = new double[side];
        Arrays.setAll(
                upper,
                place -> IntStream.range(place, side)
                        .mapToDouble(column -> factor(place, column) * x[column])
                        .sum());
        return IntStream.range(0, side)
                .allMatch(place -> agree(
                        upper[place]
                                + IntStream.range(0, place)
                                        .mapToDouble(column -> factor(place, column) * upper[column])
                                        .sum(),
                        IntStream.range(0, side)
                                .mapToDouble(column -> matrix[order[place] * side + column] * x[column])
                                .sum()));
    }
}
