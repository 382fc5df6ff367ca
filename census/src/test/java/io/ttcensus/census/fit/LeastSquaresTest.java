package io.ttcensus.census.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.census.model.time.Elapsed;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LeastSquaresTest {
    @Test
    void staysExactAtATrillionOpsAndTheWidestNeighbouringWidths() {
        long widest = 0xFFFF_FFFFL;
        Fit.Line line = line(
                point(widest, 1_000_000_000_000L, 60_000 + 1_700 * widest),
                point(widest - 1, 1_000_000_000_000L, 60_000 + 1_700 * (widest - 1)),
                point(widest - 2, 1, 60_000 + 1_700 * (widest - 2)));

        assertThat(List.of(line.fixedSeconds(), line.perTileSeconds(), line.worstError()))
                .containsExactly(60e-6, 1.7e-6, 0.0);
        assertThat(line.verdict()).isEqualTo(Verdict.GOOD);
    }

    @Test
    void anErrorOfExactlyAQuarterIsNotPoor() {
        // The line passes through 1,000 at width 1, where the rows' means are 800 and 1,200.
        Fit.Line atTheLimit = line(point(1, 1, 800), point(1, 1, 1200), point(2, 1, 1500), point(3, 1, 2000));
        Fit.Line over = line(point(1, 1, 799), point(1, 1, 1201), point(2, 1, 1500), point(3, 1, 2000));

        assertThat(atTheLimit.worstError()).isEqualTo(0.25);
        assertThat(atTheLimit.meanError()).isEqualTo(400.0 / 5500);
        assertThat(atTheLimit.verdict()).isEqualTo(Verdict.GOOD);
        assertThat(over.verdict()).isEqualTo(Verdict.POOR);
    }

    @Test
    void aFixedCostBelowMinusFivePercentOfARowIsNegative() {
        assertThat(line(point(1, 1, 1000), point(2, 1, 2050)).verdict()).isEqualTo(Verdict.TWO_WIDTHS);
        assertThat(line(point(1, 1, 1000), point(2, 1, 2051)).verdict()).isEqualTo(Verdict.NEGATIVE);
    }

    @Test
    void aFallingLineIsNegative() {
        assertThat(line(point(1, 1, 1000), point(2, 1, 900), point(3, 1, 800)).verdict())
                .isEqualTo(Verdict.NEGATIVE);
    }

    @Test
    void aRowThatTookNoTimeIsPoorUnlessTheLineMeetsIt() {
        assertThat(line(point(1, 1, 0), point(2, 1, 0), point(3, 1, 0)).worstError())
                .isZero();
        Fit.Line missed = line(point(1, 1, 0), point(2, 1, 900), point(3, 1, 800));
        assertThat(missed.worstError()).isInfinite();
        assertThat(missed.verdict()).isEqualTo(Verdict.POOR);
    }

    /** The noise runs from none, through what doubles can barely see, to more than the line itself. */
    @Test
    void theErrorsAreThoseOfLongDecimalsHoweverSmall() {
        Random random = new Random(1);
        MathContext wide = new MathContext(150);
        for (int round = 0; round < 400; round++) {
            long noiseNanos = 1L << random.nextInt(44);
            Point[] points = IntStream.rangeClosed(1, 3 + random.nextInt(8))
                    .mapToObj(i -> point(
                            1000L * i,
                            1 + random.nextLong(1L << random.nextInt(40)),
                            1_000_000_000_000L + 3_000_000_000L * i + random.nextLong(noiseNanos)))
                    .toArray(Point[]::new);
            BigDecimal n = sum(points, each -> BigDecimal.valueOf(each.ops()));
            BigDecimal meanX = sum(points, each -> BigDecimal.valueOf(each.ops() * each.tiles()))
                    .divide(n, wide);
            BigDecimal total = sum(points, each -> each.time().exactSeconds());
            Function<Point, BigDecimal> x =
                    each -> BigDecimal.valueOf(each.tiles()).subtract(meanX);
            BigDecimal spread = sum(points, each -> x.apply(each).pow(2).multiply(BigDecimal.valueOf(each.ops())));
            BigDecimal slope = sum(
                            points, each -> x.apply(each).multiply(each.time().exactSeconds()))
                    .divide(spread, wide);
            Function<Point, BigDecimal> miss = each -> total.divide(n, wide)
                    .add(slope.multiply(x.apply(each)))
                    .multiply(BigDecimal.valueOf(each.ops()))
                    .subtract(each.time().exactSeconds())
                    .setScale(100, RoundingMode.HALF_EVEN)
                    .abs();
            double squares = sum(points, each -> miss.apply(each).pow(2).divide(BigDecimal.valueOf(each.ops()), wide))
                    .doubleValue();
            double slopeError = Math.sqrt(squares / (points.length - 2) / spread.doubleValue());

            Fit.Line line = line(points);
            assertThat(line.meanError())
                    .isEqualTo(sum(points, miss).divide(total, wide).doubleValue());
            assertThat(line.worstError())
                    .isEqualTo(Arrays.stream(points)
                            .mapToDouble(each -> miss.apply(each)
                                    .divide(each.time().exactSeconds(), wide)
                                    .doubleValue())
                            .max()
                            .orElseThrow());
            assertThat(line.standardErrors().orElseThrow().perTileSeconds())
                    .isCloseTo(slopeError, within(1e-7 * slopeError));
        }
    }

    private static BigDecimal sum(Point[] points, Function<Point, BigDecimal> term) {
        return Arrays.stream(points).map(term).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static Fit.Line line(Point... points) {
        return (Fit.Line) LeastSquares.fit(List.of(points));
    }

    private static Point point(long tiles, long ops, long meanNanos) {
        return new Point(
                tiles, ops, new Elapsed(Elapsed.ofNanos(meanNanos).femtos().multiply(BigInteger.valueOf(ops))));
    }
}
