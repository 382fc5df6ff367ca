package io.ttcensus.census.fit;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.TimePart;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** One family's rows in the order first seen, their total and their fit. */
public record Family(String name, List<Row> rows, Tally total, Elapsed batchedTime, Fit fit) {
    public static Family of(String name, List<Row> rows, HostNoise noise) {
        Tally total = Tally.sum(rows.stream().map(Row::total));
        Fit fit = noise.judge(LeastSquares.fit(Point.of(rows)), rows);
        return new Family(
                name,
                List.copyOf(rows),
                total,
                TimePart.BATCHED.of(rows),
                fit.widths() == 0 && total.ops() > 0 ? new Fit.NoLine(Verdict.NO_WIDTH, 0) : fit);
    }

    /** In the order first seen. Each call fits them afresh. */
    public static List<Family> allOf(Workload workload) {
        return Row.groupedBy(Key::family, workload.rows()).stream()
                .map(rows -> of(rows.getFirst().key().family(), rows, HostNoise.of(workload)))
                .toList();
    }

    /** A family that never ran is absent. */
    public static Optional<Family> in(Workload workload, String name) {
        return allOf(workload).stream()
                .filter(family -> family.name.equals(name))
                .findFirst();
    }

    /** The sum of all its {@link TimePart}s. */
    public Elapsed wholeTime() {
        return total.wholeTime().plus(batchedTime);
    }

    /** The unbatched descriptors by chip. */
    public SortedMap<Long, Tally> devices() {
        SortedMap<Long, Tally> devices = new TreeMap<>();
        rows.forEach(row -> row.devices().forEach((device, tally) -> devices.merge(device, tally, Tally::plus)));
        return devices;
    }
}
