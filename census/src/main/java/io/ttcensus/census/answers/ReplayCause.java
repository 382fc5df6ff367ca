package io.ttcensus.census.answers;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What came just before a row's replays on the same chip, and whether that explains them.
 *
 * @param after the most frequent first. It may not account for every replay.
 * @param evidence for the predecessor that is blamed, or else for the most frequent
 */
public record ReplayCause(Key key, long replays, List<Predecessor> after, Optional<OrderEvidence> evidence) {
    /** {@code name} is "family/function". */
    public record Predecessor(String name, long replays) {}

    /** The most replayed row first. */
    static List<ReplayCause> of(Workload workload) {
        if (workload.tallies().values().stream().allMatch(tally -> tally.recoveredOps() == 0)) {
            return List.of();
        }
        Successions successions = new Successions(workload);
        return successions.rows().stream()
                .filter(row -> row.total().recoveredOps() > 0)
                .map(row -> of(row, successions))
                .sorted(Comparator.comparingLong(ReplayCause::replays).reversed())
                .toList();
    }

    private static ReplayCause of(Row row, Successions successions) {
        List<Predecessor> after = successions.replaysOf(row.key()).entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .map(entry -> new Predecessor(entry.getKey(), entry.getValue()))
                .toList();
        List<OrderEvidence> evidence = after.stream()
                .map(each -> successions.evidence(row.key(), each.name))
                .toList();
        return new ReplayCause(
                row.key(),
                row.total().recoveredOps(),
                after,
                evidence.stream()
                        .filter(OrderEvidence::isProof)
                        .findFirst()
                        .or(() -> evidence.stream().findFirst()));
    }

    /** The predecessor that explains the replays, if one does. */
    public Optional<String> blames() {
        return evidence.filter(OrderEvidence::isProof).map(OrderEvidence::predecessor);
    }

    public String sentence() {
        return evidence.map(known ->
                        "%s: %s".formatted(key, known.sentence(replaysAfter(known.predecessor()), replays)))
                .orElse("%s: %s; what came before is not known".formatted(key, Units.count(replays, "replay")));
    }

    private long replaysAfter(String name) {
        return after.stream()
                .filter(each -> each.name.equals(name))
                .mapToLong(Predecessor::replays)
                .sum();
    }
}
