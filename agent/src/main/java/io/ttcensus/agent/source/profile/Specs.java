package io.ttcensus.agent.source.profile;

import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Variant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.ToLongFunction;

/** A profile's distinct specs. Once the file has been read, each gains the chip and statistics of its ops' single times. */
final class Specs {
    /** Only a collective's first calls are compared between chips, as a sample of them all. */
    private static final int MAX_CALLS_OF_A_CHIP = 2_000;

    private static final int MAX_CALLS = 500_000;

    private final Map<Identity, Seen> all = new HashMap<>();
    private final Map<Key, Map<Long, Calls>> collectives = new HashMap<>();
    private int callsKept;

    record Identity(Key key, OpSpec spec) {
        /** Without the attributes, in which the same op may differ between layers and chips. */
        List<Object> work() {
            return List.of(key, spec.inputs(), spec.outputs());
        }
    }

    /** The ops of one spec in one row. */
    static final class Seen {
        private final Map<Long, DoubleSummaryStatistics> nanosByChip = new HashMap<>();
        private final List<OpNumbers.Place> places = new ArrayList<>(1);
        private Optional<Op.Run> placesRun = Optional.empty();
        private long placesChip;
        private double pairedNanos;
        private double pairedFloorNanos;
        private OpSpec spec;
        private String text = "";

        private Seen(OpSpec spec) {
            this.spec = spec;
        }

        /** Keeps its first ops of one chip in one run. A traced run is preferred, since untraced ops are often warm-up. */
        void addPlace(Op op, OpNumbers.Place place) {
            if (places.isEmpty() || (placesRun.isEmpty() && op.run().isPresent())) {
                places.clear();
                placesRun = op.run();
                placesChip = op.deviceKey().device();
            }
            if (places.size() <= OpSpec.Observed.OPS_NAMED
                    && placesChip == op.deviceKey().device()
                    && placesRun.equals(op.run())) {
                places.add(place);
            }
        }

        private void set(OpSpec whole) {
            spec = whole;
            String written = whole.toString();
            text = written.length() <= Variant.MAX_SPEC_BYTES ? written : "";
        }

        /** Empty where it is too long to be kept. */
        String text() {
            return text;
        }

        Variant variant(DeviceKey deviceKey) {
            return new Variant(deviceKey, text, spec);
        }

        private OpSpec.Observed observed(ToLongFunction<OpNumbers.Place> numbers) {
            DoubleSummaryStatistics nanos = new DoubleSummaryStatistics();
            nanosByChip.values().forEach(nanos::combine);
            return new OpSpec.Observed(
                    OptionalDouble.of(Math.max(1, nanos.getMin())),
                    spec.hasShapes()
                            && nanosByChip.values().stream()
                                    .anyMatch(chip -> OpSpec.Observed.scatters(chip.getMin(), chip.getMax())),
                    pairedFloorNanos > 0
                            ? OptionalDouble.of(nanos.getAverage() * (pairedFloorNanos / pairedNanos))
                            : OptionalDouble.empty(),
                    places.stream().map(numbers::applyAsLong).toList(),
                    places.isEmpty() ? "" : places.getFirst().signpost(),
                    0);
        }
    }

    private record Call(Seen of, double nanos) {}

    private static final class Calls {
        final List<Call> first = new ArrayList<>();
        long count;
    }

    /** Empty once the limit on specs is reached. The names in {@code deviceKey} must already be cut to their limit. */
    Optional<Seen> add(DeviceKey deviceKey, OpSpec spec, double seconds) {
        Seen seen = all.computeIfAbsent(
                new Identity(deviceKey.key(), spec), _ -> all.size() < Variant.MAX_SPECS ? new Seen(spec) : null);
        if (seen == null) {
            return Optional.empty();
        }
        double nanos = Math.rint(seconds * 1e12) / 1e3;
        seen.nanosByChip
                .computeIfAbsent(deviceKey.device(), _ -> new DoubleSummaryStatistics())
                .accept(nanos);
        if (OpKind.of(deviceKey.key().family()) == OpKind.COLLECTIVE) {
            Calls calls = collectives
                    .computeIfAbsent(deviceKey.key(), _ -> new HashMap<>())
                    .computeIfAbsent(deviceKey.device(), _ -> new Calls());
            if (calls.count++ < MAX_CALLS_OF_A_CHIP && callsKept < MAX_CALLS) {
                calls.first.add(new Call(seen, nanos));
                callsKept++;
            }
        }
        return Optional.of(seen);
    }

    /** Call it after the last line. */
    void finish(Hardware hardware, ToLongFunction<OpNumbers.Place> numbers) {
        collectives.values().forEach(chips -> pair(chips.values()));
        collectives.clear();
        all.values().forEach(seen -> seen.set(seen.spec.with(hardware, seen.observed(numbers))));
    }

    /** {@code shares} are of the specs that were {@code examined}. Another chip's spec gets the share of one with the same work. */
    void markLayers(Map<Identity, Double> shares, Set<Identity> examined) {
        Map<List<Object>, Double> byWork = new HashMap<>();
        shares.forEach((identity, share) -> byWork.put(identity.work(), share));
        all.forEach((identity, seen) -> seen.set(seen.spec.with(
                seen.spec.hardware(),
                seen.spec
                        .observed()
                        .inLayers(
                                examined.contains(identity)
                                        ? shares.getOrDefault(identity, 0.0)
                                        : byWork.getOrDefault(identity.work(), 0.0)))));
    }

    Optional<String> textOf(Key key, OpSpec spec) {
        return Optional.ofNullable(all.get(new Identity(key, spec)))
                .map(Seen::text)
                .filter(text -> !text.isEmpty());
    }

    /** Finds each call's fastest chip. The nth op of a row is the same call on every chip, unless a chip has lost one. */
    private static void pair(Collection<Calls> chips) {
        if (chips.size() < 2
                || chips.stream().map(calls -> calls.count).distinct().count() > 1) {
            return;
        }
        int paired = chips.stream().mapToInt(calls -> calls.first.size()).min().orElseThrow();
        for (int i = 0; i < paired; i++) {
            int index = i;
            List<Call> call =
                    chips.stream().map(calls -> calls.first.get(index)).toList();
            double floor = call.stream().mapToDouble(Call::nanos).min().orElseThrow();
            for (Call each : call) {
                each.of.pairedNanos += each.nanos;
                each.of.pairedFloorNanos += floor;
            }
        }
    }
}
