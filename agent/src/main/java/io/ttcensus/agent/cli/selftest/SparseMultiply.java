package io.ttcensus.agent.cli.selftest;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A matrix in compressed rows times a vector. Its tiles count the values that are not zero. */
final class SparseMultiply implements Problem {
    private static final int PER_ROW = 8;

    private final int[] rowStarts;
    private final int[] columns;
    private final double[] values;
    private final double[] vector;
    private final double[] product;

    SparseMultiply(int tiles) {
        int rows = tiles * TILE_SIZE / PER_ROW;
        rowStarts = IntStream.rangeClosed(0, rows).map(row -> row * PER_ROW).toArray();
        columns = new SplittableRandom(4).ints((long) rows * PER_ROW, 0, rows).toArray();
        values = Problem.noise(columns.length, 5);
        vector = Problem.noise(rows, 6);
        product = new double[rows];
    }

    @Override
    public void solve() {
        for (int row = 0; row < product.length; row++) {
            double sum = 0;
            for (int at = rowStarts[row]; at < rowStarts[row + 1]; at++) {
                sum += values[at] * vector[columns[at]];
            }
            product[row] = sum;
        }
    }

    @Override
    public double flops() {
        return 2.0 * values.length;
    }

    @Override
    public double[] result() {
        return product;
    }

    /** For any w, w · (Ax) equals (Aᵀw) · x. */
    @Override
    public boolean isRight() {
        double[] weights = Problem.noise(product.length, 7);
        double[] transposed = new double[product.length];
        for (int at = 0; at < values.length; at++) {
            transposed[columns[at]] += values[at] * weights[at / PER_ROW];
        }
        return Problem.agree(dot(weights, product), dot(transposed, vector));
    }

    private static double dot(double[] one, double[] other) {
        return IntStream.range(0, one.length)
                .mapToDouble(i -> one[i] * other[i])
                .sum();
    }
}
