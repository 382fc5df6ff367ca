package io.ttcensus.census.model.time;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A duration in whole femtoseconds. Sums are exact, so their order never matters.
 *
 * <p>It is a long up to two and a half hours, which most are, and only beyond that a {@code BigInteger}.
 */
public final class Elapsed implements Comparable<Elapsed> {
    public static final Elapsed ZERO = new Elapsed(0);
    private static final int DECIMALS = 15;
    public static final BigInteger FEMTOS_PER_SECOND = BigInteger.TEN.pow(DECIMALS);
    private static final long FEMTOS_PER_NANO = 1_000_000;
    private static final long MAX_EXACT_IN_A_DOUBLE = 1L << 53;

    /** 10¹⁵ has 35 significant bits, which leaves 18. */
    private static final long MAX_EXACT_DIVISOR = 1L << 18;

    private final long small;
    private final @Nullable BigInteger large;

    public Elapsed(BigInteger femtos) {
        boolean fits = femtos.bitLength() < Long.SIZE;
        small = fits ? femtos.longValue() : 0;
        large = fits ? null : femtos;
    }

    private Elapsed(long femtos) {
        small = femtos;
        large = null;
    }

    public static Elapsed ofFemtos(long femtos) {
        // Most of a tally's times are zero, and a large mesh has many tallies.
        return femtos == 0 ? ZERO : new Elapsed(femtos);
    }

    public static Elapsed ofNanos(long nanos) {
        long femtos = nanos * FEMTOS_PER_NANO;
        return femtos / FEMTOS_PER_NANO == nanos
                ? ofFemtos(femtos)
                : new Elapsed(BigInteger.valueOf(nanos).multiply(BigInteger.valueOf(FEMTOS_PER_NANO)));
    }

    /** Takes the shortest decimal that converts to the same double, so that 738.2e-6 is exactly 738.2 µs. */
    public static Elapsed ofSeconds(double seconds) {
        long nanos = Math.round(seconds * 1e9);
        // With at most 15 digits, a decimal is already the shortest form of its double.
        return nanos / 1e9 == seconds && Math.abs((double) nanos) < 1e15
                ? ofNanos(nanos)
                : ofSeconds(BigDecimal.valueOf(seconds));
    }

    public static Elapsed ofSeconds(BigDecimal seconds) {
        return new Elapsed(seconds.setScale(DECIMALS, RoundingMode.HALF_EVEN).unscaledValue());
    }

    public BigInteger femtos() {
        return large == null ? BigInteger.valueOf(small) : large;
    }

    public Elapsed plus(Elapsed other) {
        if (other.isZero() || isZero()) {
            return isZero() ? other : this;
        }
        long sum = small + other.small;
        boolean overflowed = ((small ^ sum) & (other.small ^ sum)) < 0;
        return large == null && other.large == null && !overflowed
                ? new Elapsed(sum)
                : new Elapsed(femtos().add(other.femtos()));
    }

    public Elapsed minus(Elapsed other) {
        if (other.isZero()) {
            return this;
        }
        long difference = small - other.small;
        boolean overflowed = ((small ^ other.small) & (small ^ difference)) < 0;
        return large == null && other.large == null && !overflowed
                ? new Elapsed(difference)
                : new Elapsed(femtos().subtract(other.femtos()));
    }

    public boolean isZero() {
        return large == null && small == 0;
    }

    public BigDecimal exactSeconds() {
        return large == null ? BigDecimal.valueOf(small, DECIMALS) : new BigDecimal(large, DECIMALS);
    }

    /** Every digit, with no exponent and no trailing zero. */
    public String plainSeconds() {
        return exactSeconds().stripTrailingZeros().toPlainString();
    }

    /** The nearest double. */
    public double seconds() {
        if (isExactInADouble()) {
            return small / 1e15;
        }
        if (large == null && small % FEMTOS_PER_NANO == 0) {
            long nanos = small / FEMTOS_PER_NANO;
            return nanos / 1e9;
        }
        return Quotient.nearest(femtos(), FEMTOS_PER_SECOND);
    }

    /** The mean over {@code count} things, which must be positive. */
    public double secondsPer(long count) {
        if (isExactInADouble() && count <= MAX_EXACT_DIVISOR) {
            return (double) small / (1e15 * (double) count);
        }
        return Quotient.nearest(femtos(), FEMTOS_PER_SECOND.multiply(BigInteger.valueOf(count)));
    }

    /** Where both operands are exact, one division rounds correctly. */
    private boolean isExactInADouble() {
        return large == null && -MAX_EXACT_IN_A_DOUBLE <= small && small <= MAX_EXACT_IN_A_DOUBLE;
    }

    /** Rounded up, so that a duration just over a histogram's bound stays over it. */
    public long ceilNanos() {
        return large == null
                ? Math.ceilDiv(small, FEMTOS_PER_NANO)
                : exactSeconds()
                        .movePointRight(9)
                        .setScale(0, RoundingMode.CEILING)
                        .longValueExact();
    }

    @Override
    public int compareTo(Elapsed other) {
        return large == null && other.large == null
                ? Long.compare(small, other.small)
                : femtos().compareTo(other.femtos());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Elapsed that && small == that.small && Objects.equals(large, that.large);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(small) ^ Objects.hashCode(large);
    }

    @Override
    public String toString() {
        return plainSeconds() + " s";
    }
}
