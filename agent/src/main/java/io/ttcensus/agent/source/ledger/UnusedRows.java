package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Histogram;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * Frees memory in a workload that still has a process. Its series may disappear but must not fall, so the rows that no
 * process uses are merged into one for each family, and the families that none uses into one. Every sum by workload, by
 * chip or by a family in use stays the same.
 */
final class UnusedRows {
    private final Set<Key> keys = new HashSet<>();
    private final Set<String> families = new HashSet<>(Set.of(Culprit.OUTSIDE_OPS, Culprit.CPU_WAIT, Culprit.UNKNOWN));
    private final Set<Variant> variants = new HashSet<>();

    /** {@code running} has what the workload's running processes have counted. */
    UnusedRows(List<Workload> running) {
        for (Workload workload : running) {
            workload.tallies().forEach((deviceKey, _) -> keys.add(deviceKey.key()));
            variants.addAll(workload.variants().keySet());
        }
        keys.forEach(key -> families.add(key.family()));
    }

    Workload mergedIn(Workload ended) {
        Map<Variant, Tally> described = new LinkedHashMap<>(ended.variants());
        described.keySet().retainAll(variants);
        Map<Replays.Predecessor, Long> causes =
                new LinkedHashMap<>(ended.replays().causes());
        causes.keySet().removeIf(cause -> !keys.contains(cause.replayed()));
        StepLog log = ended.log();
        return new Workload(
                ended.id(),
                regrouped(
                        ended.tallies(),
                        row -> new DeviceKey(keyFor(row.key()), row.device(), row.depth()),
                        Tally::plus),
                regrouped(ended.durations(), this::familyFor, Histogram::plus),
                ended.steps()
                        .with(new StepLog(
                                regrouped(log.slowCounts(), this::familyFor, Long::sum),
                                log.records(),
                                log.timings(),
                                log.growth())),
                ended.losses(),
                new Replays(causes, ended.replays().latest()),
                // A running process has its own settings, with the families that it has seen.
                Settings.NONE,
                described);
    }

    private Key keyFor(Key key) {
        return keys.contains(key) ? key : Key.merged(familyFor(key.family()));
    }

    private String familyFor(String family) {
        return families.contains(family) ? family : Key.MERGED;
    }

    private static <K, V> Map<K, V> regrouped(Map<K, V> counts, UnaryOperator<K> group, BinaryOperator<V> plus) {
        Map<K, V> groups = new LinkedHashMap<>();
        counts.forEach((key, value) -> groups.merge(group.apply(key), value, plus));
        return groups;
    }
}
