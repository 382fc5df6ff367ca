package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Histogram;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Everything counted under one workload name.
 *
 * @param tallies in the order first seen
 * @param durations of clean, unbatched descriptors, by family
 * @param variants the parts of {@code tallies} whose ops were described
 */
public record Workload(
        String name,
        Clock clock,
        Map<DeviceKey, Tally> tallies,
        Map<String, Histogram> durations,
        Steps steps,
        Losses losses,
        Replays replays,
        Settings settings,
        Map<Variant, Tally> variants) {

    public Workload(
            String name,
            Clock clock,
            Map<DeviceKey, Tally> tallies,
            Map<String, Histogram> durations,
            Steps steps,
            Losses losses,
            Replays replays,
            Settings settings) {
        this(name, clock, tallies, durations, steps, losses, replays, settings, Map.of());
    }

    public Workload {
        variants = Tallies.of(variants);
        tallies = Tallies.of(tallies);
        durations = Maps.copyWithout(durations, Histogram.EMPTY::equals);
        if (steps.steps() > 0 && steps.details().byDevice().isEmpty()) {
            Map<Long, Long> inAll = new HashMap<>();
            Long count = steps.steps();
            tallies.forEach((deviceKey, _) -> inAll.put(deviceKey.device(), count));
            steps = steps.with(steps.details().withDevices(inAll));
        }
    }

    /** A workload with rows and steps alone. */
    public static Workload of(String name, Clock clock, Map<DeviceKey, Tally> tallies, Steps steps) {
        return new Workload(name, clock, tallies, Map.of(), steps, Losses.NONE, Replays.NONE, Settings.NONE);
    }

    /** Whether it holds what a decode does beside its steps: its prefill, or its other ops. */
    public boolean isBesideDecode() {
        return name.endsWith("-prefill") || name.endsWith("-other");
    }

    public String title() {
        return name + " (" + clock.label() + " clock)";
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

    /** The sum of the rows' totals. */
    public Tally total() {
        return Tally.sum(tallies.entrySet().stream()
                .map(deviceKey ->
                        deviceKey.getKey().isBatched() ? deviceKey.getValue().withoutClean() : deviceKey.getValue()));
    }

    /** Both together, under this one's name. */
    public Workload plus(Workload other) {
        if (clock != other.clock) {
            throw new IllegalArgumentException(name + " cannot add " + other.clock + " times to " + clock + " times");
        }
        return new Workload(
                name,
                clock,
                Tallies.of(tallies).plus(Tallies.of(other.tallies)),
                Maps.merge(durations, other.durations, Histogram::plus),
                steps.plus(other.steps),
                losses.plus(other.losses),
                replays.plus(other.replays),
                settings.plus(other.settings),
                Tallies.of(variants).plus(Tallies.of(other.variants)));
    }

    /** What was counted since {@code earlier}, which this must cover. It has no single steps or incidents. */
    public Workload since(Workload earlier) {
        return new Workload(
                name,
                clock,
                Tallies.of(tallies).minus(Tallies.of(earlier.tallies)),
                Maps.merge(durations, earlier.durations, Histogram::minus),
                steps.minus(earlier.steps),
                losses.minus(earlier.losses),
                new Replays(Maps.merge(replays.causes(), earlier.replays.causes(), Math::subtractExact), List.of()),
                settings,
                Tallies.of(variants).minus(Tallies.of(earlier.variants)));
    }

    /** With those of {@code whole}'s single steps and incidents that came after {@code start}. */
    public Workload withEventsOf(Workload whole, Instant start) {
        Replays recent = new Replays(
                replays.causes(),
                whole.replays.latest().stream()
                        .filter(each -> each.at().isAfter(start))
                        .toList());
        return new Workload(name, clock, tallies, durations, steps, losses, recent, whole.settings, variants)
                .with(whole.log().since(start, log()));
    }

    public StepLog log() {
        return steps.details().log();
    }

    public Workload with(StepLog other) {
        return with(tallies, variants, steps.with(steps.details().with(other)));
    }

    /** Whether this could be a later state of the same counters: none has fallen. */
    public boolean covers(Workload earlier) {
        return clock == earlier.clock
                && Tallies.of(tallies).covers(Tallies.of(earlier.tallies))
                && Maps.covers(durations, earlier.durations, Histogram::covers)
                && Tallies.of(variants).covers(Tallies.of(earlier.variants))
                && Maps.covers(replays.causes(), earlier.replays.causes(), (now, then) -> now >= then)
                && steps.covers(earlier.steps)
                && losses.covers(earlier.losses);
    }

    public Workload named(String newName) {
        return newName.equals(name)
                ? this
                : new Workload(newName, clock, tallies, durations, steps, losses, replays, settings, variants);
    }

    public Facts facts() {
        return settings.facts();
    }

    /** With other counts, and all else the same. */
    public Workload with(Map<DeviceKey, Tally> otherCells, Map<Variant, Tally> otherVariants, Steps otherSteps) {
        return new Workload(name, clock, otherCells, durations, otherSteps, losses, replays, settings, otherVariants);
    }

    public Workload withVariants(Map<Variant, Tally> others) {
        return new Workload(name, clock, tallies, durations, steps, losses, replays, settings, others);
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
}
