package io.ttcensus.agent.cli.selftest;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A matrix in compressed rows times a vector. Its tiles count the values that are not zero. */
final class SparseMultiply extends Problem {
    private static final int PER_ROW = 8;

    private final int[] rowStarts;
    private final int[] columns;
    private final double[] values;
    private final double[] vector;

    SparseMultiply(int size) {
        super(size / PER_ROW, 2.0 * size);
        int rows = result.length;
        rowStarts = IntStream.rangeClosed(0, rows).map(row -> row * PER_ROW).toArray();
        columns = new SplittableRandom(4).ints((long) rows * PER_ROW, 0, rows).toArray();
        values = noise(columns.length, 5);
        vector = noise(rows, 6);
    }

    @Override
    void solve() {
        for (int row = 0; row < result.length; row++) {
            double sum = 0;
            for (int at = rowStarts[row]; at < rowStarts[row + 1]; at++) {
                sum += values[at] * vector[columns[at]];
            }
            result[row] = sum;
        }
    }

    /** For any w, w · (Ax) equals (Aᵀw) · x. */
    @Override
    boolean isRight() {
        double[] weights = noise(result.length, 7);
        double[] transposed = new double[result.length];
        for (int at = 0; at < values.length; at++) {
            transposed[columns[at]] += values[at] * weights[at / PER_ROW];
        }
        return agree(dot(weights, result), dot(transposed, vector));
    }

    private static double dot(double[] one, double[] other) {
        return IntStream.range(0, one.length)
                .mapToDouble(i -> one[i] * other[i])
                .sum();
    }
}
