package io.ttcensus.census.model.time;

import java.math.BigInteger;

/** Divides integers of any size. It is several times faster than going through {@code BigDecimal}. */
public final class Quotient {
    /** More than a double's 53, so that the lowest bit is free to say that something was left over. */
    private static final int BITS = 61;

    private Quotient() {}

    /** The double nearest to the quotient. The denominator must be positive. */
    public static double nearest(BigInteger numerator, BigInteger denominator) {
        BigInteger size = numerator.abs();
        int shift = BITS - size.bitLength() + denominator.bitLength();
        BigInteger[] parts = shift >= 0
                ? size.shiftLeft(shift).divideAndRemainder(denominator)
                : size.divideAndRemainder(denominator.shiftLeft(-shift));
        return numerator.signum() * Math.scalb((double) (parts[0].longValue() | parts[1].signum()), -shift);
    }
}
