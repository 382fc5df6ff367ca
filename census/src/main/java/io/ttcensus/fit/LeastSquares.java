package io.ttcensus.fit;

import io.ttcensus.exact.Quotient;
import io.ttcensus.time.Elapsed;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Fits rows, each weighted by its op count.
 *
 * <p>Everything is kept as integers over the one denominator nΣx² − (Σx)² and divided last. Nothing cancels at any
 * size, and a row exactly on a verdict's threshold falls on the side that the rule says. Doubles only pick the rows
 * that are worth an exact look.
 */
public final class LeastSquares {
    private static final int POOR_ONE_IN = 4;
    private static final int NEGATIVE_ONE_IN = 20;
    /** Far more than a few roundings can take from a product or a quotient. */
    private static final double NEARLY = 1 - 1e-12;

    private final List<Point> points;
    private final Sums sums;
    private final BigInteger denominator;
    private final BigInteger fixed;
    private final BigInteger perTile;

    /** A row's time and its distance from the line, both times the denominator. {@code error} is their quotient. */
    private record Miss(BigInteger measured, BigInteger miss, double roughMiss, double error) {}

    private LeastSquares(List<Point> points) {
        this.points = points;
        sums = Sums.of(points);
        denominator = sums.n().multiply(sums.xx()).subtract(sums.x().multiply(sums.x()));
        fixed = sums.xx().multiply(sums.y()).subtract(sums.x().multiply(sums.xy()));
        perTile = sums.n().multiply(sums.xy()).subtract(sums.x().multiply(sums.y()));
    }

    /** Points without ops are left out. */
    public static Fit fit(List<Point> rows) {
        List<Point> clean = new ArrayList<>(rows);
        clean.removeIf(point -> point.ops() <= 0);
        int widths = widths(clean);
        return switch (widths) {
            case 0 -> new Fit.NoLine(Verdict.NO_CLEAN_OPS, 0);
            case 1 -> new Fit.NoLine(Verdict.ONE_WIDTH, 1);
            default -> new LeastSquares(clean).line(widths);
        };
    }

    private static int widths(List<Point> points) {
        long[] tiles = new long[points.size()];
        Arrays.setAll(tiles, i -> points.get(i).tiles());
        Arrays.sort(tiles);
        int widths = 0;
        for (int i = 0; i < tiles.length; i++) {
            widths += i == 0 || tiles[i] != tiles[i - 1] ? 1 : 0;
        }
        return widths;
    }

    private Fit.Line line(int widths) {
        Miss[] misses = new Miss[points.size()];
        double roughWorst = 0;
        BigInteger totalMiss = BigInteger.ZERO;
        for (int i = 0; i < misses.length; i++) {
            misses[i] = miss(points.get(i));
            roughWorst = Math.max(roughWorst, misses[i].error());
            totalMiss = totalMiss.add(misses[i].miss());
        }
        double worstError = 0;
        boolean poor = false;
        for (Miss each : misses) {
            if (each.error() >= NEARLY * roughWorst) {
                worstError = Math.max(worstError, ratio(each.miss(), each.measured()));
                poor |= times(each.miss(), POOR_ONE_IN).compareTo(each.measured()) > 0;
            }
        }
        BigInteger second = denominator.multiply(Elapsed.FEMTOS_PER_SECOND);
        return new Fit.Line(
                poor ? Verdict.POOR : verdictOfACloseLine(widths, misses),
                widths,
                ratio(fixed, second),
                ratio(perTile, second),
                worstError,
                ratio(totalMiss, denominator.multiply(sums.y())),
                widths > 2 ? Optional.of(standardErrors(misses, second.doubleValue())) : Optional.empty());
    }

    private Miss miss(Point point) {
        BigInteger measured = point.time().femtos().multiply(denominator);
        BigInteger predicted = times(fixed.add(times(perTile, point.tiles())), point.ops());
        BigInteger miss = predicted.subtract(measured).abs();
        double rough = miss.doubleValue();
        return new Miss(measured, miss, rough, rough == 0 ? 0 : rough / measured.doubleValue());
    }

    private Fit.StandardErrors standardErrors(Miss[] misses, double second) {
        double[] squares = new double[misses.length];
        for (int i = 0; i < misses.length; i++) {
            double missSeconds = misses[i].roughMiss() / second;
            squares[i] = missSeconds * missSeconds / (double) points.get(i).ops();
        }
        // In a fixed order, so that the last digit does not depend on that of the rows.
        Arrays.sort(squares);
        double sum = 0;
        for (double square : squares) {
            sum += square;
        }
        double variancePer = sum / (misses.length - 2) / denominator.doubleValue();
        return new Fit.StandardErrors(
                Math.sqrt(variancePer * sums.xx().doubleValue()),
                Math.sqrt(variancePer * sums.n().doubleValue()));
    }

    private Verdict verdictOfACloseLine(int widths, Miss[] misses) {
        for (int i = 0; (fixed.signum() < 0 || perTile.signum() < 0) && i < misses.length; i++) {
            Point point = points.get(i);
            BigInteger lowest = times(fixed.min(times(perTile, point.tiles())), point.ops());
            if (times(lowest, NEGATIVE_ONE_IN).add(misses[i].measured()).signum() < 0) {
                return Verdict.NEGATIVE;
            }
        }
        return widths == 2 ? Verdict.TWO_WIDTHS : Verdict.GOOD;
    }

    private static BigInteger times(BigInteger number, long factor) {
        return number.multiply(BigInteger.valueOf(factor));
    }

    private static double ratio(BigInteger numerator, BigInteger denominator) {
        if (numerator.signum() == 0) {
            return 0;
        }
        return denominator.signum() == 0 ? Double.POSITIVE_INFINITY : Quotient.nearest(numerator, denominator);
    }
}
