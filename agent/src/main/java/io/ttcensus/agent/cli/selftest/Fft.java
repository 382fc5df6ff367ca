package io.ttcensus.agent.cli.selftest;

import java.util.stream.IntStream;

/** A radix-2 transform of complex points, real and imaginary parts side by side. */
final class Fft implements Problem {
    private final int points;
    private final double[] input;
    private final double[] roots;
    private final double[] spectrum;

    Fft(int tiles) {
        points = tiles * TILE_SIZE;
        input = Problem.noise(2 * points, 1);
        spectrum = new double[2 * points];
        roots = new double[points];
        for (int k = 0; k < points / 2; k++) {
            roots[2 * k] = StrictMath.cos(-2 * Math.PI * k / points);
            roots[2 * k + 1] = StrictMath.sin(-2 * Math.PI * k / points);
        }
    }

    @Override
    public void solve() {
        int shift = Integer.numberOfLeadingZeros(points) + 1;
        for (int i = 0; i < points; i++) {
            int from = 2 * (Integer.reverse(i) >>> shift);
            spectrum[2 * i] = input[from];
            spectrum[2 * i + 1] = input[from + 1];
        }
        for (int span = 2; span <= points; span *= 2) {
            combine(span);
        }
    }

    /** Joins each two neighbouring transforms of {@code span} doubles into one. */
    private void combine(int span) {
        int stride = points / span;
        for (int start = 0; start < spectrum.length; start += 2 * span) {
            for (int k = 0; k < span; k += 2) {
                int even = start + k;
                int odd = even + span;
                double re = roots[k * stride] * spectrum[odd] - roots[k * stride + 1] * spectrum[odd + 1];
                double im = roots[k * stride] * spectrum[odd + 1] + roots[k * stride + 1] * spectrum[odd];
                spectrum[odd] = spectrum[even] - re;
                spectrum[odd + 1] = spectrum[even + 1] - im;
                spectrum[even] += re;
                spectrum[even + 1] += im;
            }
        }
    }

    @Override
    public double flops() {
        return 5.0 * points * Integer.numberOfTrailingZeros(points);
    }

    @Override
    public double[] result() {
        return spectrum;
    }

    /** Each input point is a sum over the whole spectrum, so summing a few back checks all of it. */
    @Override
    public boolean isRight() {
        return IntStream.of(0, 1, points / 3).allMatch(point -> {
            double re = 0;
            double im = 0;
            for (int k = 0; k < points; k++) {
                double angle = 2 * Math.PI * (double) ((long) k * point % points) / points;
                re += spectrum[2 * k] * Math.cos(angle) - spectrum[2 * k + 1] * Math.sin(angle);
                im += spectrum[2 * k] * Math.sin(angle) + spectrum[2 * k + 1] * Math.cos(angle);
            }
            return Problem.agree(re / points, input[2 * point]) && Problem.agree(im / points, input[2 * point + 1]);
        });
    }
}
