package io.ttcensus.fit;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.time.Elapsed;
import java.math.BigInteger;
import java.util.List;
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

    private static Fit.Line line(Point... points) {
        return (Fit.Line) LeastSquares.fit(List.of(points));
    }

    private static Point point(long tiles, long ops, long meanNanos) {
        return new Point(
                tiles, ops, new Elapsed(Elapsed.ofNanos(meanNanos).femtos().multiply(BigInteger.valueOf(ops))));
    }
}
