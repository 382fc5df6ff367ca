package io.ttcensus.fit;

import io.ttcensus.time.Elapsed;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;

/**
 * Fits rows, each weighted by its op count.
 *
 * <p>Everything is kept as integers over the one denominator nΣx² − (Σx)² and divided last. Nothing cancels at any
 * size, and a row exactly on a verdict's threshold falls on the side that the rule says.
 */
public final class LeastSquares {
    private static final BigInteger POOR_ONE_IN = BigInteger.valueOf(4);
    private static final BigInteger NEGATIVE_ONE_IN = BigInteger.valueOf(20);

    private final List<Point> points;
    private final Sums sums;
    private final BigInteger denominator;
    private final BigInteger fixed;
    private final BigInteger perTile;

    private LeastSquares(List<Point> points) {
        this.points = points;
        sums = Sums.of(points);
        denominator = sums.n().multiply(sums.xx()).subtract(sums.x().pow(2));
        fixed = sums.xx().multiply(sums.y()).subtract(sums.x().multiply(sums.xy()));
        perTile = sums.n().multiply(sums.xy()).subtract(sums.x().multiply(sums.y()));
    }

    /** Points without ops are left out. */
    public static Fit fit(List<Point> rows) {
        List<Point> clean = rows.stream().filter(point -> point.ops() > 0).toList();
        int widths = (int) clean.stream().mapToLong(Point::tiles).distinct().count();
        return switch (widths) {
            case 0 -> new Fit.NoLine(Verdict.NO_CLEAN_OPS, 0);
            case 1 -> new Fit.NoLine(Verdict.ONE_WIDTH, 1);
            default -> new LeastSquares(clean).line(widths);
        };
    }

    private Fit.Line line(int widths) {
        double worstError = 0;
        BigInteger totalMiss = BigInteger.ZERO;
        for (Point point : points) {
            worstError = Math.max(worstError, ratio(miss(point), measured(point)));
            totalMiss = totalMiss.add(miss(point));
        }
        BigInteger second = denominator.multiply(BigInteger.TEN.pow(Elapsed.DECIMALS));
        return new Fit.Line(
                verdict(widths),
                widths,
                ratio(fixed, second),
                ratio(perTile, second),
                worstError,
                ratio(totalMiss, denominator.multiply(sums.y())),
                widths > 2 ? Optional.of(standardErrors(second)) : Optional.empty());
    }

    private Fit.StandardErrors standardErrors(BigInteger second) {
        double variance = points.stream()
                        .mapToDouble(point -> Math.pow(ratio(miss(point), second), 2) / (double) point.ops())
                        // In a fixed order, so that the last digit does not depend on that of the rows.
                        .sorted()
                        .sum()
                / (points.size() - 2);
        return new Fit.StandardErrors(
                Math.sqrt(variance * ratio(sums.xx(), denominator)),
                Math.sqrt(variance * ratio(sums.n(), denominator)));
    }

    private Verdict verdict(int widths) {
        if (points.stream().anyMatch(this::isFarOff)) {
            return Verdict.POOR;
        }
        if (points.stream().anyMatch(this::hasNegativeTerm)) {
            return Verdict.NEGATIVE;
        }
        return widths == 2 ? Verdict.TWO_WIDTHS : Verdict.GOOD;
    }

    private boolean isFarOff(Point point) {
        return miss(point).multiply(POOR_ONE_IN).compareTo(measured(point)) > 0;
    }

    private boolean hasNegativeTerm(Point point) {
        BigInteger lowest = fixed.min(tileTerm(point)).multiply(BigInteger.valueOf(point.ops()));
        return lowest.multiply(NEGATIVE_ONE_IN).add(measured(point)).signum() < 0;
    }

    private BigInteger tileTerm(Point point) {
        return perTile.multiply(BigInteger.valueOf(point.tiles()));
    }

    private BigInteger measured(Point point) {
        return point.time().femtos().multiply(denominator);
    }

    private BigInteger miss(Point point) {
        BigInteger predicted = fixed.add(tileTerm(point)).multiply(BigInteger.valueOf(point.ops()));
        return predicted.subtract(measured(point)).abs();
    }

    private static double ratio(BigInteger numerator, BigInteger denominator) {
        if (numerator.signum() == 0) {
            return 0;
        }
        if (denominator.signum() == 0) {
            return Double.POSITIVE_INFINITY;
        }
        return new BigDecimal(numerator)
                .divide(new BigDecimal(denominator), MathContext.DECIMAL128)
                .doubleValue();
    }
}
