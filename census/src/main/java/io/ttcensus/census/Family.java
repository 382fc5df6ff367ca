package io.ttcensus.census;

import io.ttcensus.fit.Fit;
import io.ttcensus.fit.LeastSquares;
import io.ttcensus.fit.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** One resident program's rows in the order first seen, their total and their fit. */
public record Family(String name, List<Row> rows, Tally total, Fit fit) {
    public static Family of(String name, List<Row> rows) {
        Tally total = Tally.ZERO;
        List<Point> points = new ArrayList<>(rows.size());
        for (Row row : rows) {
            total = total.plus(row.total());
            points.add(row.point());
        }
        return new Family(name, List.copyOf(rows), total, LeastSquares.fit(points));
    }

    /** The unbatched descriptors by chip. */
    public SortedMap<Long, Tally> devices() {
        SortedMap<Long, Tally> devices = new TreeMap<>();
        rows.forEach(row -> row.devices().forEach((device, tally) -> devices.merge(device, tally, Tally::plus)));
        return devices;
    }
}
