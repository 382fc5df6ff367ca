package io.ttcensus.census.answers;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.text.Labelled;
import io.ttcensus.census.model.time.Elapsed;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How concentrated the time in descriptors is.
 *
 * @param total of all its parts
 * @param most the costliest row's time
 * @param ranked the rows, the costliest first
 * @param rowsCovering for each percentage of the time, the fewest rows that cover it
 * @param mostClean the most clean time in one row
 */
public record Summary(
        Elapsed total,
        Elapsed most,
        List<Row> ranked,
        SortedMap<Integer, Integer> rowsCovering,
        Map<Key, Heat> heats,
        Elapsed mostClean) {
    private static final int HOT_PERCENT = 90;
    private static final int WARM_PERCENT = 99;
    private static final List<Integer> PERCENTS = List.of(50, HOT_PERCENT, WARM_PERCENT);

    public enum Heat implements Labelled {
        /** Among the fewest rows that cover 90% of the time. */
        HOT,
        WARM,
        /** Not among those that cover 99%. */
        COLD
    }

    static Summary of(List<Row> rows) {
        List<Row> sorted = rows.stream()
                .map(row -> Map.entry(row.wholeTime(), row))
                .sorted((one, other) -> other.getKey().compareTo(one.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        Elapsed total = Row.wholeTime(rows);
        SortedMap<Integer, Integer> covering = new TreeMap<>();
        Map<Key, Heat> heats = HashMap.newHashMap(rows.size());
        Elapsed covered = Elapsed.ZERO;
        int taken = 0;
        for (int percent : PERCENTS) {
            for (Elapsed needed = share(total, percent); covered.compareTo(needed) < 0; taken++) {
                Row row = sorted.get(taken);
                heats.put(row.key(), percent <= HOT_PERCENT ? Heat.HOT : Heat.WARM);
                covered = covered.plus(row.wholeTime());
            }
            covering.put(percent, taken);
        }
        return new Summary(
                total,
                sorted.isEmpty() ? Elapsed.ZERO : sorted.getFirst().wholeTime(),
                sorted,
                covering,
                heats,
                rows.stream()
                        .map(row -> row.total().time())
                        .max(Elapsed::compareTo)
                        .orElse(Elapsed.ZERO));
    }

    public int rows() {
        return ranked.size();
    }

    public Heat heatOf(Key key) {
        return heats.getOrDefault(key, Heat.COLD);
    }

    /** Rounded up to a femtosecond. */
    private static Elapsed share(Elapsed total, int percent) {
        BigInteger hundredfold = total.femtos().multiply(BigInteger.valueOf(percent));
        return new Elapsed(hundredfold.add(BigInteger.valueOf(99)).divide(BigInteger.valueOf(100)));
    }
}
