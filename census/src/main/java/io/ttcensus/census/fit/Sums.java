package io.ttcensus.census.fit;

import java.math.BigInteger;
import java.util.List;

/** The five sums of a regression over descriptors, exact: x is tiles and y is femtoseconds. */
public record Sums(BigInteger n, BigInteger x, BigInteger xx, BigInteger y, BigInteger xy) {
    public static Sums of(List<Point> points) {
        BigInteger n = BigInteger.ZERO;
        BigInteger x = n;
        BigInteger xx = n;
        BigInteger y = n;
        BigInteger xy = n;
        for (Point point : points) {
            BigInteger ops = BigInteger.valueOf(point.ops());
            BigInteger tiles = BigInteger.valueOf(point.tiles());
            BigInteger allTiles = ops.multiply(tiles);
            BigInteger femtos = point.time().femtos();
            n = n.add(ops);
            x = x.add(allTiles);
            xx = xx.add(allTiles.multiply(tiles));
            y = y.add(femtos);
            xy = xy.add(femtos.multiply(tiles));
        }
        return new Sums(n, x, xx, y, xy);
    }
}
