package io.ttcensus.census.model.time;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/** An exact sum of products. While its terms are longs it makes no object for each. */
public final class WideSum {
    private long high;
    private long middle;
    private long low;
    private BigInteger rest = BigInteger.ZERO;

    /** Both are unsigned. */
    public void add(long one, long other) {
        long product = one * other;
        low += product;
        // The upper half of a product is at most 2^64 - 2, so the carry fits.
        long upper = Math.unsignedMultiplyHigh(one, other) + (Long.compareUnsigned(low, product) < 0 ? 1 : 0);
        middle += upper;
        high += Long.compareUnsigned(middle, upper) < 0 ? 1 : 0;
    }

    public void add(BigInteger term) {
        rest = rest.add(term);
    }

    public BigInteger value() {
        if (high == 0 && middle == 0 && low >= 0) {
            return rest.add(BigInteger.valueOf(low));
        }
        ByteBuffer bytes = ByteBuffer.allocate(3 * Long.BYTES);
        return rest.add(new BigInteger(
                1, bytes.putLong(high).putLong(middle).putLong(low).array()));
    }
}
