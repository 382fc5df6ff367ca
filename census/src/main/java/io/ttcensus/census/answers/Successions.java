package io.ttcensus.census.answers;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Rate;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Which function each row's descriptors followed on their chip. The probe counts that for every replay. For clean
 * descriptors it would slow the bracket, so they are sampled from the timelines that were kept.
 */
final class Successions {
    private final List<Row> rows;
    private final Map<String, List<Row>> functions = new HashMap<>();
    private final Map<Key, Map<String, Long>> replays = new HashMap<>();
    private final Map<Key, Map<String, Long>> sampledClean = new HashMap<>();
    /** For each function, how many of its descriptors were not followed by a replay. */
    private final Map<String, Long> unfollowed = new HashMap<>();

    private final Map<List<String>, OrderEvidence> evidence = new HashMap<>();

    Successions(Workload workload) {
        rows = workload.rows();
        rows.forEach(row -> functions
                .computeIfAbsent(functionOf(row.key()), _ -> new ArrayList<>())
                .add(row));
        workload.tallies()
                .forEach(
                        (deviceKey, tally) -> unfollowed.merge(functionOf(deviceKey.key()), tally.allOps(), Long::sum));
        workload.replays().causes().forEach((pair, count) -> {
            add(replays, pair.replayed(), pair.after(), count);
            unfollowed.merge(functionOf(pair.after()), -count, Long::sum);
        });
        workload.log().records().stream().filter(step -> !step.isCut()).forEach(step -> sample(step.ops()));
    }

    /** Steps repeat, so a chip's first op is taken to follow its last. */
    private void sample(StepOps ops) {
        List<StepOps.Op> ordered = ops.stream()
                .sorted(Comparator.comparingLong(op -> op.startNanos() + op.nanos()))
                .toList();
        Map<Long, Key> last = new HashMap<>();
        ordered.forEach(op -> last.put(op.deviceKey().device(), op.deviceKey().key()));
        for (StepOps.Op op : ordered) {
            Key before = last.put(op.deviceKey().device(), op.deviceKey().key());
            if (before != null && op.rearms() == 0 && !op.failed()) {
                add(sampledClean, op.deviceKey().key(), before, 1);
            }
        }
    }

    List<Row> rows() {
        return rows;
    }

    /** By the function that they followed. */
    Map<String, Long> replaysOf(Key row) {
        return replays.getOrDefault(row, Map.of());
    }

    /** Over all the widths of the row's function. */
    OrderEvidence evidence(Key row, String predecessor) {
        return evidence.computeIfAbsent(
                List.of(functionOf(row), predecessor), _ -> weigh(functionOf(row), predecessor));
    }

    private OrderEvidence weigh(String function, String predecessor) {
        Rate replaysAfter = new Rate(0, 0);
        Rate seenAfter = replaysAfter;
        Rate cleanAfter = replaysAfter;
        boolean isKnown = true;
        Optional<Key> exception = Optional.empty();
        for (Row row : functions.getOrDefault(function, List.of())) {
            double clean = (double) row.total().ops()
                    + (double) row.batches().keySet().stream()
                            .mapToLong(depth -> row.atDepth(depth).ops())
                            .sum();
            Rate replayed = shareAfter(replaysOf(row.key()), predecessor);
            // If a replay followed every one of the predecessor's descriptors, no clean one can have.
            Rate seen = unfollowed.getOrDefault(predecessor, 0L) == 0
                    ? new Rate(0, clean)
                    : shareAfter(sampledClean.getOrDefault(row.key(), Map.of()), predecessor);
            isKnown &= clean == 0 || seen.among() > 0 || !sampledClean.isEmpty();
            if (seen.events() > 0 && replayed.events() == 0) {
                exception = Optional.of(row.key());
            }
            replaysAfter = replaysAfter.plus(replayed);
            seenAfter = seenAfter.plus(seen);
            cleanAfter = cleanAfter.plus(new Rate(clean * seen.share(), seen.among() > 0 ? clean : 0));
        }
        double otherReplays = replaysAfter.among() - replaysAfter.events();
        return new OrderEvidence(
                function,
                predecessor,
                new Rate(replaysAfter.events(), replaysAfter.events() + cleanAfter.events()),
                new Rate(otherReplays, otherReplays + cleanAfter.among() - cleanAfter.events()),
                isKnown,
                replaysAfter.roseFrom(seenAfter, 0),
                exception);
    }

    private static Rate shareAfter(Map<String, Long> counts, String predecessor) {
        return new Rate(
                (double) counts.getOrDefault(predecessor, 0L),
                counts.values().stream().mapToDouble(Long::doubleValue).sum());
    }

    private static void add(Map<Key, Map<String, Long>> counts, Key row, Key before, long count) {
        counts.computeIfAbsent(row, _ -> new HashMap<>()).merge(functionOf(before), count, Long::sum);
    }

    private static String functionOf(Key key) {
        return key.family() + "/" + key.function();
    }
}
