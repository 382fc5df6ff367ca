package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Histogram;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Everything counted under one workload name.
 *
 * @param cells in the order first seen
 * @param durations of clean, unbatched descriptors, by family
 */
public record Workload(
        String name,
        Clock clock,
        Map<Cell, Tally> cells,
        Map<String, Histogram> durations,
        Steps steps,
        Losses losses,
        Replays replays,
        Settings settings) {
    public Workload {
        cells = Maps.copyWithout(cells, Tally::isEmpty);
        durations = Maps.copyWithout(durations, Histogram.EMPTY::equals);
    }

    /** A workload with rows and steps alone. */
    public static Workload of(String name, Clock clock, Map<Cell, Tally> cells, Steps steps) {
        return new Workload(name, clock, cells, Map.of(), steps, Losses.NONE, Replays.NONE, Settings.NONE);
    }

    public String title() {
        return name + " (" + clock.label() + " clock)";
    }

    public Tally tally(Cell cell) {
        return cells.getOrDefault(cell, Tally.ZERO);
    }

    /** In the order first seen. */
    public List<Row> rows() {
        Map<Key, Row.Builder> rows = LinkedHashMap.newLinkedHashMap(cells.size());
        cells.forEach((cell, tally) ->
                rows.computeIfAbsent(cell.key(), Row.Builder::new).add(cell, tally));
        return rows.values().stream().map(Row.Builder::build).toList();
    }

    /** The sum of the rows' totals. */
    public Tally total() {
        return Tally.sum(cells.entrySet().stream()
                .map(cell -> cell.getKey().isBatched() ? cell.getValue().withoutClean() : cell.getValue()));
    }

    /** Both together, under this one's name. */
    public Workload plus(Workload other) {
        if (clock != other.clock) {
            throw new IllegalArgumentException(name + " cannot add " + other.clock + " times to " + clock + " times");
        }
        return new Workload(
                name,
                clock,
                Maps.merge(cells, other.cells, Tally::plus),
                Maps.merge(durations, other.durations, Histogram::plus),
                steps.plus(other.steps),
                losses.plus(other.losses),
                replays.plus(other.replays),
                settings.plus(other.settings));
    }

    /** The rows and steps added since {@code earlier}, which this must cover. */
    public Workload since(Workload earlier) {
        return of(name, clock, Maps.merge(cells, earlier.cells, Tally::minus), steps.minus(earlier.steps));
    }

    /** Whether this could be a later state of the same counters: none has fallen. */
    public boolean covers(Workload earlier) {
        return clock == earlier.clock
                && Maps.covers(cells, earlier.cells, Tally::covers)
                && Maps.covers(durations, earlier.durations, Histogram::covers)
                && steps.covers(earlier.steps)
                && losses.covers(earlier.losses);
    }

    public Workload named(String newName) {
        return newName.equals(name)
                ? this
                : new Workload(newName, clock, cells, durations, steps, losses, replays, settings);
    }
}
