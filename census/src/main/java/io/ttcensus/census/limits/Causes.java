package io.ttcensus.census.limits;

import io.ttcensus.census.model.Board;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * A workload's clean time by cause. Each variant has one cause, so the causes add up to the whole.
 *
 * @param byRow empty where no op at all was described
 * @param shares the largest first
 */
public record Causes(Map<Key, List<VariantAnswer>> byRow, List<Share> shares) {
    /** The summary leaves out a cause with a smaller share of the time. */
    private static final double MIN_NOTED = 0.005;

    public record Share(Cause cause, Elapsed time, double share) {}

    /**
     * The DRAM traffic and math of one chip's ops, worked out from their shapes. It never falls as ops are added.
     *
     * @param mathSeconds how long the math would take on all the chip's cores
     */
    public record Load(double dramBytes, double mathSeconds, Optional<ChipLimits> chip) {
        Load plus(Load other) {
            return new Load(dramBytes + other.dramBytes, mathSeconds + other.mathSeconds, other.chip.or(() -> chip));
        }
    }

    public static Causes of(Workload workload, List<Row> rows, Tally total) {
        Map<Key, Map<String, SortedMap<Long, Tally>>> specs = workload.specsByRow();
        Map<Key, List<VariantAnswer>> byRow = new LinkedHashMap<>();
        Map<Cause, Elapsed> times = new EnumMap<>(Cause.class);
        if (specs.isEmpty()) {
            times.put(Cause.UNEXPLAINED, total.time());
        } else {
            Map<String, Optional<OpSpec>> opSpecs = new HashMap<>();
            Optional<Board> board = workload.placement().board();
            UnaryOperator<OpSpec> placed =
                    spec -> board.map(found -> spec.with(spec.hardware().on(found), spec.observed()))
                            .orElse(spec);
            workload.variants()
                    .forEach((variant, _) -> opSpecs.computeIfAbsent(
                            variant.spec(), _ -> variant.opSpec().map(placed)));
            rows.forEach(row ->
                    byRow.put(row.key(), VariantAnswer.of(row, specs.getOrDefault(row.key(), Map.of()), opSpecs)));
            byRow.values()
                    .forEach(variants -> variants.forEach(
                            each -> times.merge(each.cause(), each.total().time(), Elapsed::plus)));
        }
        return new Causes(
                byRow,
                times.entrySet().stream()
                        .filter(each -> !each.getValue().isZero())
                        .map(each -> new Share(
                                each.getKey(),
                                each.getValue(),
                                each.getValue().seconds() / total.time().seconds()))
                        .sorted(Comparator.comparing(Share::time).reversed())
                        .toList());
    }

    /** Whether any op was described. */
    public boolean areKnown() {
        return !byRow.isEmpty();
    }

    public List<VariantAnswer> variants() {
        return byRow.values().stream().flatMap(List::stream).toList();
    }

    /** None for an op that was not described. */
    public Optional<VariantAnswer> variantOf(Key key, String spec) {
        return variantsOf(key).stream()
                .filter(each -> !spec.isEmpty() && each.text().equals(spec))
                .findFirst();
    }

    public List<VariantAnswer> variantsOf(Key key) {
        return byRow.getOrDefault(key, List.of());
    }

    /** "at_limit 83.9%, unexplained 12.8%, movement 3.3%". */
    public String summary() {
        return shares.stream()
                .filter(each -> each.share >= MIN_NOTED)
                .map(each -> each.cause.label() + " " + Units.percent(each.share))
                .collect(Collectors.joining(", "));
    }

    /** The kinds of chip that the limits are for. */
    public List<ChipLimits> chips() {
        return variants().stream()
                .flatMap(each -> each.limits().stream())
                .map(OpLimits::chip)
                .distinct()
                .toList();
    }

    /**
     * The least time that the ops could take under any config, on the chip where that is largest. An op without a limit adds
     * nothing. Prefetched weights are read beside other ops, so they count only towards DRAM's whole load.
     */
    public OptionalDouble limitSeconds() {
        return DoubleStream.concat(
                        largestSum(OpLimits::leastSeconds).stream(), largestSum(OpLimits::leastDramSeconds).stream())
                .filter(seconds -> seconds > 0)
                .max();
    }

    private OptionalDouble largestSum(ToDoubleFunction<OpLimits> ofOneOp) {
        Map<Long, Double> byChip = new HashMap<>();
        for (VariantAnswer variant : variants()) {
            variant.limits()
                    .ifPresent(limits -> variant.devices()
                            .forEach((device, tally) -> byChip.merge(
                                    device, (double) tally.plainOps() * ofOneOp.applyAsDouble(limits), Double::sum)));
        }
        return byChip.values().stream().mapToDouble(Double::doubleValue).max();
    }

    /** The share of clean time in the variants that pass a test. Where no op has a time, it is their share of the ops. */
    public double shareOf(Predicate<VariantAnswer> test) {
        ToDoubleFunction<VariantAnswer> size = each -> shares.isEmpty()
                ? (double) each.total().plainOps()
                : each.total().time().seconds();
        List<VariantAnswer> all = variants();
        double whole = all.stream().mapToDouble(size).sum();
        return whole == 0 ? 0 : all.stream().filter(test).mapToDouble(size).sum() / whole;
    }

    /** By chip. Whether an op counts depends on its spec alone, and not on its mean so far. */
    public SortedMap<Long, Load> loads() {
        SortedMap<Long, Load> loads = new TreeMap<>();
        for (VariantAnswer variant : variants()) {
            variant.spec().ifPresent(spec -> {
                Optional<OpLimits> limits = OpLimits.of(variant.key().family(), spec);
                OpWork.of(variant.key().family(), spec)
                        .filter(_ -> !Explanation.contradictsSpec(spec, limits))
                        .ifPresent(work -> {
                            double math = limits.map(known ->
                                            known.mathSecondsOn(known.chip().cores()))
                                    .orElse(0.0);
                            variant.devices()
                                    .forEach((device, tally) -> loads.merge(
                                            device,
                                            new Load(
                                                    (double) tally.plainOps() * work.dramBytes(),
                                                    (double) tally.plainOps() * math,
                                                    ChipLimits.of(spec.hardware())),
                                            Load::plus));
                        });
            });
        }
        return loads;
    }

    /** Why some of the time has no cause or no limit, and how to fix that. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        note(
                notes,
                each -> each.spec().filter(spec -> !spec.hasShapes()).isPresent(),
                "is in ops whose shapes are not given, so it has no limits.");
        note(
                notes,
                each -> each.spec()
                        .filter(spec ->
                                spec.hasShapes() && spec.hardware().board().isEmpty())
                        .isPresent(),
                "ran on a chip of unknown kind, so it has no limits: pass --chip wormhole or --chip blackhole to report.");
        note(
                notes,
                each -> each.cause() == Cause.SHAPE_UNRELIABLE,
                "is in ops that beat their limit or vary too much for one shape, so it has no limits. The profiler repeats an op's first shape unless it is run as \"python -m tracy --no-op-info-cache\". If it was, check the chip's figures.");
        note(
                notes,
                each -> !unknownTypes(each).isEmpty(),
                "is in ops whose data type or memory is not known ("
                        + variants().stream()
                                .flatMap(each -> unknownTypes(each).stream())
                                .distinct()
                                .limit(3)
                                .collect(Collectors.joining(", "))
                        + "), so it has no limits.");
        note(
                notes,
                limitSeconds().isEmpty() ? VariantAnswer::isOnlyInL1 : _ -> false,
                "is in ops that use neither DRAM nor matrix math, so no limit is known.");
        note(
                notes,
                Causes::lacksMath,
                "is in matmuls or convolutions whose fidelity, weights or output is not given, so it has no limits.");
        note(
                notes,
                each -> each.spec().isEmpty(),
                "is unexplained because its ops were not described, or came after the first "
                        + Units.count(Variant.MAX_SPECS, "variant") + ".");
        return notes;
    }

    private void note(List<String> notes, Predicate<VariantAnswer> test, String ending) {
        double share = shareOf(test);
        if (share > 0) {
            String amount = share < 0.001 ? "Under 0.1%" : Units.percent(share);
            notes.add("%s of the %s %s".formatted(amount, shares.isEmpty() ? "ops" : "time", ending));
        }
    }

    private static List<String> unknownTypes(VariantAnswer variant) {
        return variant.spec().stream()
                .flatMap(OpSpec::tensors)
                .filter(tensor -> tensor.hasShape() && !tensor.isKnown())
                .map(tensor -> (tensor.type().isEmpty() ? "no type" : tensor.type()) + " in "
                        + (tensor.memory().isEmpty() ? "no memory" : tensor.memory()))
                .toList();
    }

    private static boolean lacksMath(VariantAnswer variant) {
        return OpKind.of(variant.key().family()).multiplies()
                && variant.spec()
                        .filter(spec -> spec.fidelity().isEmpty()
                                || spec.inputs().size() < 2
                                || spec.outputs().isEmpty())
                        .isPresent();
    }
}
