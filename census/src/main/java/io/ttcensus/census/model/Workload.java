package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Histogram;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Everything counted under one workload name.
 *
 * @param tallies in the order first seen
 * @param durations of clean, unbatched descriptors, by family
 * @param variants the parts of {@code tallies} whose ops were described
 */
public record Workload(
        WorkloadId id,
        Map<DeviceKey, Tally> tallies,
        Map<String, Histogram> durations,
        Steps steps,
        Losses losses,
        Replays replays,
        Settings settings,
        Map<Variant, Tally> variants) {

    public Workload {
        variants = Tallies.of(variants);
        tallies = Tallies.of(tallies);
        durations = Counters.withoutZeros(durations);
        // Where the source does not say otherwise, every chip took part in every step.
        if (steps.steps() > 0 && steps.byDevice().isEmpty()) {
            Map<Long, Long> byDevice = new HashMap<>();
            Long count = steps.steps();
            tallies.forEach((deviceKey, _) -> byDevice.put(deviceKey.device(), count));
            steps = steps.withDevices(byDevice);
        }
    }

    /** A workload with rows and steps alone. */
    public static Workload of(String name, Clock clock, Map<DeviceKey, Tally> tallies, Steps steps) {
        return of(WorkloadId.parse(name, clock), tallies, steps);
    }

    public static Workload of(WorkloadId id, Map<DeviceKey, Tally> tallies, Steps steps) {
        return new Workload(id, tallies, Map.of(), steps, Losses.NONE, Replays.NONE, Settings.NONE, Map.of());
    }

    public String name() {
        return id.name();
    }

    public Clock clock() {
        return id.clock();
    }

    public String title() {
        return name() + " (" + clock().label() + " clock)";
    }

    public Tally tally(DeviceKey deviceKey) {
        return tallies.getOrDefault(deviceKey, Tally.ZERO);
    }

    /** In the order first seen. */
    public List<Row> rows() {
        Map<Key, Row.Builder> rows = LinkedHashMap.newLinkedHashMap(tallies.size());
        tallies.forEach((deviceKey, tally) ->
                rows.computeIfAbsent(deviceKey.key(), Row.Builder::new).add(deviceKey, tally));
        return rows.values().stream().map(Row.Builder::build).toList();
    }

    /** A number that changes whenever a descriptor of any kind is counted. */
    public long countedOps() {
        return Tallies.of(tallies).ops();
    }

    /** Whether nothing at all was counted. */
    public boolean isBlank() {
        return tallies.isEmpty() && steps.equals(Steps.NONE) && losses.equals(Losses.NONE);
    }

    /** When its latest step or replay ended, if it has one that says. */
    public Optional<Instant> lastEvent() {
        return Stream.concat(
                        Stream.concat(
                                        log().timings().stream().map(StepLog.Timing::id),
                                        log().records().stream().map(StepRecord::id))
                                .flatMap(step -> step.at().stream()),
                        replays.latest().stream().map(Replays.ReplayEvent::at))
                .max(Comparator.naturalOrder());
    }

    /** The depths above 1 at which descriptors were really queued. */
    public SortedSet<Long> batchDepths() {
        return tallies.entrySet().stream()
                .filter(entry -> entry.getKey().isBatched() && entry.getValue().allOps() > 0)
                .map(entry -> entry.getKey().depth())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The sum of the rows' totals. */
    public Tally total() {
        return Tally.sum(tallies.entrySet().stream()
                .map(deviceKey ->
                        deviceKey.getKey().isBatched() ? deviceKey.getValue().withoutClean() : deviceKey.getValue()));
    }

    /** Both together, under this one's name. */
    public Workload plus(Workload other) {
        if (clock() != other.clock()) {
            throw new IllegalArgumentException(
                    name() + " cannot add " + other.clock() + " times to " + clock() + " times");
        }
        return new Workload(
                id,
                Tallies.of(tallies).plus(Tallies.of(other.tallies)),
                Counters.plus(durations, other.durations),
                steps.plus(other.steps),
                losses.plus(other.losses),
                replays.plus(other.replays),
                settings.plus(other.settings),
                Tallies.of(variants).plus(Tallies.of(other.variants)));
    }

    /** What was counted since {@code earlier}, which this must cover. It has no single steps or replay events. */
    public Workload since(Workload earlier) {
        return new Workload(
                id,
                Tallies.of(tallies).minus(Tallies.of(earlier.tallies)),
                Counters.minus(durations, earlier.durations),
                steps.minus(earlier.steps),
                losses.minus(earlier.losses),
                new Replays(Counters.minus(replays.causes(), earlier.replays.causes()), List.of()),
                settings,
                Tallies.of(variants).minus(Tallies.of(earlier.variants)));
    }

    /** With those of {@code whole}'s single steps and replay events that came after {@code start}. */
    public Workload withEventsOf(Workload whole, Instant start) {
        Replays recent = new Replays(
                replays.causes(),
                whole.replays.latest().stream()
                        .filter(each -> each.at().isAfter(start))
                        .toList());
        return new Workload(id, tallies, durations, steps, losses, recent, whole.settings, variants)
                .with(whole.log().since(start, log()));
    }

    public StepLog log() {
        return steps.log();
    }

    public Workload with(StepLog other) {
        return with(tallies, variants, steps.with(other));
    }

    /** Whether this could be a later state of the same counters: none has fallen. */
    public boolean covers(Workload earlier) {
        return clock() == earlier.clock()
                && Tallies.of(tallies).covers(Tallies.of(earlier.tallies))
                && Counters.covers(durations, earlier.durations)
                && Tallies.of(variants).covers(Tallies.of(earlier.variants))
                && Counters.covers(replays.causes(), earlier.replays.causes())
                && steps.covers(earlier.steps)
                && losses.covers(earlier.losses);
    }

    public Workload with(WorkloadId other) {
        return other.equals(id)
                ? this
                : new Workload(other, tallies, durations, steps, losses, replays, settings, variants);
    }

    public Workload with(Facts other) {
        return new Workload(
                id, tallies, durations, steps, losses, replays, settings.with(other, placement()), variants);
    }

    public Workload with(Placement other) {
        return new Workload(id, tallies, durations, steps, losses, replays, settings.with(facts(), other), variants);
    }

    public Workload with(Optional<EndedHang> hang) {
        return new Workload(id, tallies, durations, steps, losses, replays, settings.with(hang), variants);
    }

    public Placement placement() {
        return settings.placement();
    }

    public Facts facts() {
        return settings.facts();
    }

    /** With other counts, and all else the same. */
    public Workload with(Map<DeviceKey, Tally> otherTallies, Map<Variant, Tally> otherVariants, Steps otherSteps) {
        return new Workload(id, otherTallies, durations, otherSteps, losses, replays, settings, otherVariants);
    }

    /** With every row's and variant's tally changed. */
    public Workload withTallies(UnaryOperator<Tally> change) {
        return with(Tallies.of(tallies).changed(change), Tallies.of(variants).changed(change), steps);
    }

    public Workload withVariants(Map<Variant, Tally> others) {
        return new Workload(id, tallies, durations, steps, losses, replays, settings, others);
    }

    /** With each variant's spec replaced. Those that become the same are added up. */
    public Workload withSpecs(UnaryOperator<String> change) {
        Map<Variant, Tally> changed = new LinkedHashMap<>();
        variants.forEach((variant, tally) ->
                changed.merge(new Variant(variant.deviceKey(), change.apply(variant.spec())), tally, Tally::plus));
        return withVariants(changed)
                .with(log().changed(step -> step.with(step.ops().withSpecs(change))));
    }

    /** The variants by row, then by spec in the order first seen, then by chip. */
    public Map<Key, Map<String, SortedMap<Long, Tally>>> specsByRow() {
        Map<Key, Map<String, SortedMap<Long, Tally>>> specs = new HashMap<>();
        variants.forEach(
                (variant, tally) -> specs.computeIfAbsent(variant.deviceKey().key(), _ -> new LinkedHashMap<>())
                        .computeIfAbsent(variant.spec(), _ -> new TreeMap<>())
                        .put(variant.deviceKey().device(), tally));
        return specs;
    }

    /** With each row's key replaced. Rows and variants that become the same are added up. */
    public Workload withKeys(UnaryOperator<Key> change) {
        UnaryOperator<DeviceKey> moved = old -> new DeviceKey(change.apply(old.key()), old.device(), old.depth());
        Map<DeviceKey, Tally> rows = new LinkedHashMap<>();
        tallies.forEach((deviceKey, tally) -> rows.merge(moved.apply(deviceKey), tally, Tally::plus));
        Map<Variant, Tally> parts = new LinkedHashMap<>();
        variants.forEach((variant, tally) -> parts.merge(
                new Variant(moved.apply(variant.deviceKey()), variant.spec(), variant.given()), tally, Tally::plus));
        return with(rows, parts, steps);
    }

    public long chipCount() {
        return tallies.keySet().stream().map(DeviceKey::device).distinct().count();
    }
}
