package io.ttcensus.agent.cli.selftest;

import java.util.stream.IntStream;

/** A radix-2 transform of complex points, real and imaginary parts side by side. */
final class Fft extends Problem {
    private final int points;
    private final double[] input;
    private final double[] roots;

    Fft(int points) {
        super(2 * points, 5.0 * points * Integer.numberOfTrailingZeros(points));
        this.points = points;
        input = noise(2 * points, 1);
        roots = new double[points];
        for (int k = 0; k < points / 2; k++) {
            roots[2 * k] = StrictMath.cos(-2 * Math.PI * k / points);
            roots[2 * k + 1] = StrictMath.sin(-2 * Math.PI * k / points);
        }
    }

    @Override
    void solve() {
        int shift = Integer.numberOfLeadingZeros(points) + 1;
        for (int i = 0; i < points; i++) {
            int from = 2 * (Integer.reverse(i) >>> shift);
            result[2 * i] = input[from];
            result[2 * i + 1] = input[from + 1];
        }
        for (int span = 2; span <= points; span *= 2) {
            combine(span);
        }
    }

    /** Joins each two neighbouring transforms of {@code span} doubles into one. */
    private void combine(int span) {
        int stride = points / span;
        for (int start = 0; start < result.length; start += 2 * span) {
            for (int k = 0; k < span; k += 2) {
                int even = start + k;
                int odd = even + span;
                double re = roots[k * stride] * result[odd] - roots[k * stride + 1] * result[odd + 1];
                double im = roots[k * stride] * result[odd + 1] + roots[k * stride + 1] * result[odd];
                result[odd] = result[even] - re;
                result[odd + 1] = result[even + 1] - im;
                result[even] += re;
                result[even + 1] += im;
            }
        }
    }

    /** Each input point is a sum over the whole spectrum, so summing a few back checks all of it. */
    @Override
    boolean isRight() {
        return IntStream.of(0, 1, points / 3).allMatch(point -> {
            double re = 0;
            double im = 0;
            for (int k = 0; k < points; k++) {
                double angle = 2 * Math.PI * (double) ((long) k * point % points) / points;
                re += result[2 * k] * Math.cos(angle) - result[2 * k + 1] * Math.sin(angle);
                im += result[2 * k] * Math.sin(angle) + result[2 * k + 1] * Math.cos(angle);
            }
            return agree(re / points, input[2 * point]) && agree(im / points, input[2 * point + 1]);
        });
    }
}
