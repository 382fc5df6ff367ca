package io.ttcensus.census.fit;

import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.WideSum;
import java.math.BigInteger;
import java.util.List;

/** The five sums of a regression over descriptors, exact: x is tiles and y is femtoseconds. */
public record Sums(BigInteger n, BigInteger x, BigInteger xx, BigInteger y, BigInteger xy) {
    public static Sums of(List<Point> points) {
        WideSum n = new WideSum();
        WideSum x = new WideSum();
        WideSum xx = new WideSum();
        WideSum y = new WideSum();
        WideSum xy = new WideSum();
        for (Point point : points) {
            n.add(point.ops(), 1);
            x.add(point.ops(), point.tiles());
            // A width has 32 bits, so its square is an unsigned long.
            xx.add(point.ops(), point.tiles() * point.tiles());
            point.time().addTo(y, 1);
            point.time().addTo(xy, point.tiles());
        }
        return new Sums(n.value(), x.value(), xx.value(), y.value(), xy.value());
    }

    public double ySeconds() {
        return new Elapsed(y).seconds();
    }

    public double xySeconds() {
        return new Elapsed(xy).seconds();
    }
}
