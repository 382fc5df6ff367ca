package io.ttcensus.time;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/** A duration in whole femtoseconds. Sums are exact, so their order never matters. */
public record Elapsed(BigInteger femtos) implements Comparable<Elapsed> {
    public static final Elapsed ZERO = new Elapsed(BigInteger.ZERO);
    public static final int DECIMALS = 15;
    private static final BigInteger FEMTOS_PER_NANO = BigInteger.valueOf(1_000_000);

    public static Elapsed ofNanos(long nanos) {
        return new Elapsed(BigInteger.valueOf(nanos).multiply(FEMTOS_PER_NANO));
    }

    /** Takes the shortest decimal that names the double, so that 738.2e-6 is exactly 738.2 µs. */
    public static Elapsed ofSeconds(double seconds) {
        return ofSeconds(BigDecimal.valueOf(seconds));
    }

    public static Elapsed ofSeconds(BigDecimal seconds) {
        return new Elapsed(seconds.setScale(DECIMALS, RoundingMode.HALF_EVEN).unscaledValue());
    }

    public Elapsed plus(Elapsed other) {
        return other.isZero() ? this : new Elapsed(femtos.add(other.femtos));
    }

    public Elapsed minus(Elapsed other) {
        return other.isZero() ? this : new Elapsed(femtos.subtract(other.femtos));
    }

    public boolean isZero() {
        return femtos.signum() == 0;
    }

    public BigDecimal exactSeconds() {
        return new BigDecimal(femtos, DECIMALS);
    }

    public double seconds() {
        // Both operands are exact below 2^53, so one division rounds correctly.
        return femtos.bitLength() <= 53
                ? femtos.longValue() / 1e15
                : exactSeconds().doubleValue();
    }

    /** The mean over {@code count} things, which must not be zero. */
    public double secondsPer(long count) {
        return exactSeconds()
                .divide(BigDecimal.valueOf(count), MathContext.DECIMAL128)
                .doubleValue();
    }

    /** Rounded up, so that a duration just over a histogram's bound stays over it. */
    public long ceilNanos() {
        return femtos.add(FEMTOS_PER_NANO)
                .subtract(BigInteger.ONE)
                .divide(FEMTOS_PER_NANO)
                .longValueExact();
    }

    @Override
    public int compareTo(Elapsed other) {
        return femtos.compareTo(other.femtos);
    }
}
