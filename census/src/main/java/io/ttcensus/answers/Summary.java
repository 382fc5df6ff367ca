package io.ttcensus.answers;

import io.ttcensus.census.Key;
import io.ttcensus.census.Row;
import io.ttcensus.time.Elapsed;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How concentrated the clean time is.
 *
 * @param most the costliest row's time
 * @param rowsCovering by percent of the time, the fewest rows that cover it
 */
public record Summary(
        Elapsed total, Elapsed most, int rows, SortedMap<Integer, Integer> rowsCovering, Map<Key, Heat> heats) {
    private static final int HOT_PERCENT = 90;
    private static final int WARM_PERCENT = 99;
    private static final List<Integer> PERCENTS = List.of(50, HOT_PERCENT, WARM_PERCENT);

    public enum Heat {
        /** Among the fewest rows that cover 90% of the time. */
        HOT,
        WARM,
        /** Not among those that cover 99%. */
        COLD;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Summary of(List<Row> rows) {
        List<Row> sorted = rows.stream()
                .sorted(Comparator.comparing((Row row) -> row.total().time()).reversed())
                .toList();
        Elapsed total = rows.stream().map(row -> row.total().time()).reduce(Elapsed.ZERO, Elapsed::plus);
        SortedMap<Integer, Integer> covering = new TreeMap<>();
        PERCENTS.forEach(percent -> covering.put(percent, 0));
        Map<Key, Heat> heats = new HashMap<>();
        Elapsed before = Elapsed.ZERO;
        for (Row row : sorted) {
            for (int percent : PERCENTS) {
                covering.merge(percent, fallsShort(before, total, percent) ? 1 : 0, Integer::sum);
            }
            if (fallsShort(before, total, WARM_PERCENT)) {
                heats.put(row.key(), fallsShort(before, total, HOT_PERCENT) ? Heat.HOT : Heat.WARM);
            }
            before = before.plus(row.total().time());
        }
        return new Summary(
                total,
                sorted.isEmpty() ? Elapsed.ZERO : sorted.getFirst().total().time(),
                rows.size(),
                covering,
                heats);
    }

    public Heat heatOf(Key key) {
        return heats.getOrDefault(key, Heat.COLD);
    }

    private static boolean fallsShort(Elapsed part, Elapsed total, int percent) {
        return part.femtos()
                        .multiply(BigInteger.valueOf(100))
                        .compareTo(total.femtos().multiply(BigInteger.valueOf(percent)))
                < 0;
    }
}
