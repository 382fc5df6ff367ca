package io.ttcensus.census.model;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What is kept of single steps. Each list is bounded, and steps are listed oldest first.
 *
 * @param slowCounts every slow step that there has been, by its culprit's family
 * @param records the latest few steps, a typical one for each rank, and the slowest
 * @param timings of the latest steps
 * @param growth the largest first
 */
public record StepLog(
        Map<String, Long> slowCounts, List<StepRecord> records, List<Timing> timings, List<Growth> growth) {
    public static final StepLog NONE = new StepLog(Map.of(), List.of(), List.of(), List.of());
    public static final int LATEST = 3;
    public static final int SLOW = 16;
    public static final int TIMINGS = 128;
    private static final int TYPICAL = 8;
    private static final int GROWING = 20;

    /** As in the probe, slow steps are ranked by their extra time, which is halved for each of these that has passed. */
    private static final double HALF_LIFE_NANOS = 6 * 3600e9;

    public record Timing(StepId id, long nanos, boolean isSlow) {}

    public StepLog {
        slowCounts = Counters.withoutZeros(slowCounts);
        records = worthKeeping(records);
        timings = timings.stream()
                .sorted(Comparator.comparing(Timing::id))
                .skip(Math.max(0, timings.size() - TIMINGS))
                .toList();
        growth = growth.stream()
                .sorted(Comparator.comparingDouble(Growth::extraSeconds).reversed())
                .limit(GROWING)
                .toList();
    }

    /** The counts of slow steps alone. */
    public static StepLog ofCounts(Map<String, Long> slowCounts) {
        return new StepLog(slowCounts, List.of(), List.of(), List.of());
    }

    private static List<StepRecord> worthKeeping(List<StepRecord> all) {
        List<StepRecord> newestFirst = all.stream()
                .sorted(Comparator.comparing(StepRecord::id).reversed())
                .toList();
        List<StepRecord> slow =
                newestFirst.stream().filter(each -> each.slow().isPresent()).toList();
        Set<Long> ranks = new HashSet<>();
        Map<StepId, StepRecord> kept = new TreeMap<>();
        Stream.of(
                        slow.stream().limit(LATEST),
                        slow.stream()
                                .skip(LATEST)
                                .sorted(Comparator.comparingDouble(
                                        each -> -weight(each, slow.getFirst().id())))
                                .limit(SLOW - LATEST),
                        newestFirst.stream()
                                .filter(each ->
                                        each.isTypical() && ranks.add(each.ops().firstDevice()))
                                .limit(TYPICAL),
                        newestFirst.stream()
                                .filter(each -> each.slow().isEmpty())
                                .limit(LATEST))
                .forEach(some -> some.forEach(each -> kept.putIfAbsent(each.id(), each)));
        return List.copyOf(kept.values());
    }

    private static double weight(StepRecord slow, StepId newest) {
        return slow.extraSeconds()
                / Math.pow(2, (double) (newest.value() - slow.id().value()) / HALF_LIFE_NANOS);
    }

    /** How many slow steps there have been. */
    public long slowCount() {
        return slowCounts.values().stream().reduce(0L, Long::sum);
    }

    public Optional<Culprit> culpritOf(StepId id) {
        return records.stream()
                .filter(each -> each.id().equals(id))
                .flatMap(each -> each.slow().stream())
                .map(StepRecord.Slow::culprit)
                .findFirst();
    }

    /** Only the slow steps and their counts, without their ops. */
    public StepLog slowStepsOnly() {
        return new StepLog(slowCounts, slowestFirst(), List.of(), List.of()).withOpsOf(_ -> false);
    }

    public List<StepRecord> slowestFirst() {
        return records.stream()
                .filter(each -> each.slow().isPresent())
                .sorted(Comparator.comparing(StepRecord::time).reversed())
                .toList();
    }

    /** The latest typical step, or else any step that was not slow. */
    public Optional<StepRecord> typical() {
        return typicalOn(-1);
    }

    /** The typical step to compare {@code step} with. It prefers one that ran on the same chips. */
    public Optional<StepRecord> typicalFor(StepRecord step) {
        return typicalOn(step.ops().firstDevice());
    }

    private Optional<StepRecord> typicalOn(long device) {
        return records.stream()
                .filter(each -> each.slow().isEmpty())
                .max(Comparator.comparing((StepRecord each) -> each.ops().firstDevice() == device && device >= 0)
                        .thenComparing(StepRecord::isTypical)
                        .thenComparing(StepRecord::id));
    }

    /** The slow steps, slowest first, each followed by the typical step that it is shown with. */
    public List<StepRecord> slowAndTypical() {
        Set<StepId> seen = new HashSet<>();
        return slowestFirst().stream()
                .flatMap(slow -> Stream.concat(Stream.of(slow), typicalFor(slow).stream()))
                .filter(each -> seen.add(each.id()))
                .toList();
    }

    public StepLog withOpsOf(Predicate<StepRecord> wanted) {
        return changed(each -> wanted.test(each) ? each : each.with(StepOps.NONE));
    }

    public StepLog withCulprits(BiFunction<StepId, Culprit, Culprit> change) {
        return changed(step -> step.withCulprit(culprit -> change.apply(step.id(), culprit)));
    }

    StepLog changed(UnaryOperator<StepRecord> change) {
        return new StepLog(slowCounts, records.stream().map(change).toList(), timings, growth);
    }

    /** The steps that ended since then, with the counts of {@code window}. */
    StepLog since(Instant start, StepLog window) {
        Predicate<StepId> isLater = id -> id.at().filter(start::isBefore).isPresent();
        List<Timing> later =
                timings.stream().filter(each -> isLater.test(each.id)).toList();
        return new StepLog(
                window.slowCounts,
                records.stream().filter(each -> isLater.test(each.id())).toList(),
                later,
                later.isEmpty() ? List.of() : growth);
    }

    /** Without the oldest slow steps, where it has more of them than it has counted. */
    public StepLog withCountedStepsOnly() {
        List<StepRecord> uncounted = records.reversed().stream()
                .filter(each -> each.slow().isPresent())
                .skip(slowCount())
                .toList();
        return new StepLog(
                slowCounts,
                records.stream().filter(each -> !uncounted.contains(each)).toList(),
                timings,
                growth);
    }

    /** Growth cannot be added up, so it is taken from the log with the latest step. */
    public StepLog plus(StepLog other) {
        if (equals(NONE) || other.equals(NONE)) {
            return equals(NONE) ? other : this;
        }
        boolean isLater = other.timings.isEmpty()
                || (!timings.isEmpty() && timings.getLast().id.compareTo(other.timings.getLast().id) > 0);
        return new StepLog(
                Counters.plus(slowCounts, other.slowCounts),
                Stream.concat(records.stream(), other.records.stream()).toList(),
                Stream.concat(timings.stream(), other.timings.stream()).toList(),
                isLater ? growth : other.growth);
    }
}
