package io.ttcensus.census.fit;

import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Quotient;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Fits rows, each weighted by its op count.
 *
 * <p>Everything is kept as integers over the one denominator nΣx² − (Σx)² and divided last. So there is no
 * cancellation error, and a row exactly on a verdict's threshold is judged correctly. Only the standard errors are
 * worked out in doubles.
 */
public final class LeastSquares {
    private static final int POOR_ONE_IN = 4;
    private static final int NEGATIVE_ONE_IN = 20;
    private static final double ALMOST = 1 - 1e-12;

    private final List<Point> points;
    private final Sums sums;
    private final BigInteger denominator;
    private final BigInteger fixed;
    private final BigInteger perTile;

    private LeastSquares(List<Point> points) {
        this.points = points;
        sums = Sums.of(points);
        denominator = sums.n().multiply(sums.xx()).subtract(sums.x().multiply(sums.x()));
        fixed = sums.xx().multiply(sums.y()).subtract(sums.x().multiply(sums.xy()));
        perTile = sums.n().multiply(sums.xy()).subtract(sums.x().multiply(sums.y()));
    }

    /** Points without ops are left out. */
    public static Fit fit(List<Point> rows) {
        return fit(rows, false);
    }

    /** For points that are separate measurements, whose scatter gives standard errors even at two widths. */
    public static Fit fitRepeats(List<Point> measurements) {
        return fit(measurements, true);
    }

    private static Fit fit(List<Point> rows, boolean areRepeats) {
        List<Point> clean = new ArrayList<>(rows);
        clean.removeIf(point -> point.ops() <= 0);
        int widths = (int) clean.stream().mapToLong(Point::tiles).distinct().count();
        return switch (widths) {
            case 0 -> new Fit.NoLine(Verdict.NO_CLEAN_OPS, 0);
            case 1 -> new Fit.NoLine(Verdict.ONE_WIDTH, 1);
            default -> new LeastSquares(clean).line(widths, areRepeats ? clean.size() : widths);
        };
    }

    private Fit.Line line(int widths, int independentPoints) {
        BigInteger second = denominator.multiply(Elapsed.FEMTOS_PER_SECOND);
        double fixedSeconds = ratio(fixed, second);
        double perTileSeconds = ratio(perTile, second);
        double[] misses = new double[points.size()];
        BigInteger totalMiss = BigInteger.ZERO;
        double worstError = 0;
        boolean poor = false;
        double roughDenominator = denominator.doubleValue();
        for (int i = 0; i < misses.length; i++) {
            Point point = points.get(i);
            BigInteger measured = measured(point);
            BigInteger miss = modelled(point).subtract(measured).abs();
            misses[i] = miss.doubleValue() / roughDenominator;
            totalMiss = totalMiss.add(miss);
            // Exact division is slow, so it is kept for the points that may be the worst so far.
            if (miss.doubleValue() > worstError * ALMOST * measured.doubleValue()) {
                worstError = Math.max(worstError, ratio(miss, measured));
                poor |= times(miss, POOR_ONE_IN).compareTo(measured) > 0;
            }
        }
        return new Fit.Line(
                poor ? Verdict.POOR : verdictOfACloseLine(widths),
                widths,
                fixedSeconds,
                perTileSeconds,
                worstError,
                ratio(totalMiss, denominator.multiply(sums.y())),
                independentPoints > 2 ? Optional.of(standardErrors(misses)) : Optional.empty(),
                Optional.empty());
    }

    private Fit.StandardErrors standardErrors(double[] missFemtos) {
        double[] squares = new double[missFemtos.length];
        for (int i = 0; i < squares.length; i++) {
            double missSeconds = missFemtos[i] / 1e15;
            squares[i] = missSeconds * missSeconds / (double) points.get(i).ops();
        }
        // In a fixed order, so that the last digit does not depend on the order of the rows.
        Arrays.sort(squares);
        double variancePer =
                Arrays.stream(squares).reduce(0, Double::sum) / (squares.length - 2) / denominator.doubleValue();
        return new Fit.StandardErrors(
                Math.sqrt(variancePer * sums.xx().doubleValue()),
                Math.sqrt(variancePer * sums.n().doubleValue()));
    }

    private Verdict verdictOfACloseLine(int widths) {
        if ((fixed.signum() < 0 || perTile.signum() < 0) && points.stream().anyMatch(this::hasNegativeTerm)) {
            return Verdict.NEGATIVE;
        }
        return widths == 2 ? Verdict.TWO_WIDTHS : Verdict.GOOD;
    }

    private boolean hasNegativeTerm(Point point) {
        BigInteger lowest = times(fixed.min(times(perTile, point.tiles())), point.ops());
        return times(lowest, NEGATIVE_ONE_IN).add(measured(point)).signum() < 0;
    }

    private BigInteger measured(Point point) {
        return point.time().femtos().multiply(denominator);
    }

    private BigInteger modelled(Point point) {
        return times(fixed.add(times(perTile, point.tiles())), point.ops());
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
