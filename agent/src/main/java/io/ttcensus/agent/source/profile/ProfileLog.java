package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Growth;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Trend;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.CulpritSearch;
import io.ttcensus.census.steps.SlowRule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds a profile's step log: its slow ones, a typical one, the last few, and the rows that grow. */
final class ProfileLog {
    private final List<Step> steps;
    private final long[] nanos;
    private final SlowRule rule;
    private final Map<Integer, Long> typicalOfSlow = new TreeMap<>();

    ProfileLog(StepPlan plan) {
        steps = plan.timedSteps();
        nanos = steps.stream().mapToLong(step -> step.nanos().orElseThrow()).toArray();
        rule = new SlowRule(nanos);
        for (int i = 0; i < nanos.length; i++) {
            int index = i;
            rule.usualNanosIfSlow(i).ifPresent(typical -> typicalOfSlow.put(index, typical));
        }
    }

    private List<Integer> slowest() {
        return typicalOfSlow.keySet().stream()
                .sorted(Comparator.comparingLong(index -> -nanos[index]))
                .limit(StepLog.SLOW)
                .toList();
    }

    /** The steps whose ops must be known. */
    List<Step> needed() {
        return slowest().stream()
                .flatMapToInt(index -> IntStream.concat(IntStream.of(index), rule.typicalBefore(index).stream()))
                .mapToObj(steps::get)
                .toList();
    }

    StepLog of(KeptRuns kept) {
        // The first step is warm-up, unless it is the only one.
        List<Integer> usual = IntStream.range(Math.min(1, steps.size() - 1), steps.size())
                .filter(index -> index >= 0 && !typicalOfSlow.containsKey(index) && kept.has(steps.get(index)))
                .boxed()
                .toList();
        if (usual.isEmpty() && !steps.isEmpty() && kept.has(steps.getFirst())) {
            usual = List.of(0);
        }
        if (usual.isEmpty()) {
            return StepLog.NONE;
        }
        int typical = usual.stream()
                .sorted(Comparator.comparingLong(index -> nanos[index]))
                .toList()
                .get((usual.size() - 1) / 2);
        List<StepRecord> records = new ArrayList<>();
        Stream.concat(Stream.of(typical), usual.reversed().stream().limit(StepLog.LATEST))
                .distinct()
                .forEach(index -> records.add(record(kept, index, index == typical, Optional.empty())));
        for (int index : slowest()) {
            int nearest = Collections.min(usual, Comparator.comparingInt(other -> Math.abs(other - index)));
            long median = typicalOfSlow.getOrDefault(index, 0L);
            // A step that is too early for the probe's rule is compared with its nearest usual neighbour.
            OptionalInt before = rule.typicalBefore(index);
            Culprit culprit = CulpritSearch.of(
                    timeline(kept, index, nanos[index]),
                    before.isPresent()
                            ? timeline(kept, before.getAsInt(), nanos[before.getAsInt()])
                            : timeline(kept, nearest, median));
            records.add(record(kept, index, false, Optional.of(new StepRecord.Slow(Elapsed.ofNanos(median), culprit))));
        }
        Map<String, Long> counts = new TreeMap<>(
                Map.of(Culprit.UNKNOWN, (long) typicalOfSlow.size() - slowest().size()));
        records.forEach(each ->
                each.slow().ifPresent(slow -> counts.merge(slow.culprit().family(), 1L, Long::sum)));
        return new StepLog(
                counts,
                records,
                IntStream.range(Math.max(0, steps.size() - StepLog.TIMINGS), steps.size())
                        .mapToObj(index ->
                                new StepLog.Timing(idOf(index), nanos[index], typicalOfSlow.containsKey(index)))
                        .toList(),
                growth(kept, usual, nanos[typical]));
    }

    private StepId idOf(int index) {
        return new StepId(true, steps.get(index).runs().getFirst().number());
    }

    private StepRecord record(KeptRuns kept, int index, boolean isTypical, Optional<StepRecord.Slow> slow) {
        List<StepOps.Op> all = kept.opsOf(steps.get(index));
        StepOps.Builder ops = new StepOps.Builder(Math.min(all.size(), StepOps.MAX_OPS));
        all.stream().limit(StepOps.MAX_OPS).forEach(ops::add);
        return new StepRecord(
                idOf(index),
                Elapsed.ofNanos(nanos[index]),
                isTypical,
                slow,
                all.size(),
                all.size() > StepOps.MAX_OPS,
                ops.build());
    }

    private CulpritSearch.Timeline timeline(KeptRuns kept, int index, long stepNanos) {
        return new CulpritSearch.Timeline(stepNanos, kept.opsOf(steps.get(index)), false, false, 0);
    }

    private Map<DeviceKey, Long> nanosByRow(KeptRuns kept, int index) {
        Map<DeviceKey, Long> times = new LinkedHashMap<>();
        kept.opsOf(steps.get(index)).forEach(op -> times.merge(op.deviceKey(), op.nanos(), Long::sum));
        return times;
    }

    private List<Growth> growth(KeptRuns kept, List<Integer> usual, long stepNanos) {
        Map<Key, double[]> rows = new LinkedHashMap<>();
        for (int i = 0; i < usual.size(); i++) {
            int place = i;
            nanosByRow(kept, usual.get(i)).forEach((deviceKey, taken) -> {
                double[] row = rows.computeIfAbsent(deviceKey.key(), _ -> new double[usual.size()]);
                row[place] = Math.max(row[place], taken.doubleValue());
            });
        }
        Trend trend = new Trend(
                usual.stream().mapToDouble(Integer::doubleValue).toArray(), steps.size() - 1, (double) stepNanos);
        return rows.entrySet().stream()
                .flatMap(row -> trend.of(row.getKey(), row.getValue()).stream())
                .toList();
    }
}
