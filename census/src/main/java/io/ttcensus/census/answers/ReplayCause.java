package io.ttcensus.census.answers;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.text.Units;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What came just before a row's replays, on the same chip.
 *
 * @param after by family and function, the most frequent first. It may not account for every replay.
 */
public record ReplayCause(Key key, long replays, List<Predecessor> after) {
    private static final int NAMED = 3;

    /** {@code name} is "family/function". */
    public record Predecessor(String name, long replays) {}

    /** The most replayed row first. */
    static List<ReplayCause> of(List<Row> rows, Replays replays) {
        Map<Key, Map<String, Long>> counts = new HashMap<>();
        replays.causes()
                .forEach((pair, count) -> counts.computeIfAbsent(pair.replayed(), _ -> new TreeMap<>())
                        .merge(pair.after().family() + "/" + pair.after().function(), count, Long::sum));
        return rows.stream()
                .filter(row -> row.total().recoveredOps() > 0)
                .map(row -> of(row, counts.getOrDefault(row.key(), Map.of())))
                .sorted(Comparator.comparingLong(ReplayCause::replays).reversed())
                .toList();
    }

    private static ReplayCause of(Row row, Map<String, Long> counts) {
        List<Predecessor> after = counts.entrySet().stream()
                .map(entry -> new Predecessor(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong(Predecessor::replays).reversed())
                .toList();
        return new ReplayCause(row.key(), row.total().recoveredOps(), after);
    }

    public String sentence() {
        if (after.isEmpty()) {
            return key + ": " + Units.count(replays, "replay") + "; what came before is not known";
        }
        return key + ": " + Units.count(after.getFirst().replays()) + " of " + Units.count(replays, "replay")
                + " followed " + after.getFirst().name()
                + after.stream()
                        .limit(NAMED)
                        .skip(1)
                        .map(other -> ", " + Units.count(other.replays()) + " followed " + other.name())
                        .collect(Collectors.joining());
    }
}
