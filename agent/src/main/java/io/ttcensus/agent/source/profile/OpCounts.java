package io.ttcensus.agent.source.profile;

import io.ttcensus.census.fit.SplitKey;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Recorder;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Names;
import io.ttcensus.census.model.time.Elapsed;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/** Counts a profile's ops by row, variant and split. Traces are counted apart, since any may turn out to be decode. */
final class OpCounts {
    static final long UNTRACED = -1;
    static final int MAX_TALLIES = 200_000;

    final Specs specs = new Specs();
    private final ProfileOptions options;
    private final Map<Long, OfTrace> byTrace = new LinkedHashMap<>();

    private int tallies;
    private int variantTallies;

    private record OfTrace(Recorder rows, Map<SplitKey, Tally> splits, Map<VariantKey, Tally> variants) {
        int size() {
            return rows.size() + splits.size();
        }
    }

    private record VariantKey(DeviceKey deviceKey, Specs.Seen spec) {}

    OpCounts(ProfileOptions options) {
        this.options = options;
    }

    /** If the op reaches a row, {@code counted} is given its spec. */
    void add(long trace, Op op, Consumer<Optional<Specs.Seen>> counted) {
        OfTrace counts = of(trace);
        int before = counts.size();
        if (op.fault().isPresent()) {
            counts.rows.lose(op.fault().get(), 1);
        } else if (counts.rows.record(op.deviceKey(), op.seconds())) {
            counted.accept(addSplitAndVariant(counts, op));
        }
        tallies += counts.size() - before;
    }

    private Optional<Specs.Seen> addSplitAndVariant(OfTrace counts, Op op) {
        DeviceKey deviceKey = DeviceKey.unbatched(
                options.limits().cut(op.deviceKey().key()), op.deviceKey().device());
        Tally sample = Tally.clean(Elapsed.ofSeconds(op.seconds()));
        if (!options.splits().isEmpty()) {
            String values = Names.cut(op.splitValues(), Limits.MAX_NAME_BYTES);
            counts.splits.merge(new SplitKey(deviceKey.key(), values), sample, Tally::plus);
        }
        Optional<Specs.Seen> seen = op.spec().flatMap(spec -> specs.add(deviceKey, spec, op.seconds()));
        seen.ifPresent(spec -> counts.variants.compute(
                new VariantKey(deviceKey, spec),
                (_, tally) -> tally != null ? tally.plus(sample) : variantTallies++ < MAX_TALLIES ? sample : null));
        return seen;
    }

    boolean isFull() {
        return tallies > MAX_TALLIES;
    }

    /** Call it after the last line, with the number of untraced ops that had no time. */
    void finish(long withoutTime, Hardware hardware, ToLongFunction<OpNumbers.Place> numbers) {
        if (withoutTime > 0) {
            of(UNTRACED).rows.lose(Loss.NO_DURATION, withoutTime);
        }
        specs.finish(hardware, numbers);
    }

    /** In the order first seen. */
    Set<Long> traces() {
        return byTrace.keySet();
    }

    Workload workload(long trace, String name) {
        Map<Variant, Tally> variants = new LinkedHashMap<>();
        of(trace).variants.forEach((key, tally) -> variants.put(key.spec.variant(key.deviceKey), tally));
        variants.keySet().removeIf(variant -> variant.spec().isEmpty());
        return of(trace).rows.workload(name, Clock.KERNEL, Steps.NONE).withVariants(variants);
    }

    Map<String, Map<SplitKey, Tally>> splitsBy(LongFunction<String> workloadOfTrace) {
        Map<String, Map<SplitKey, Tally>> splits = new HashMap<>();
        byTrace.forEach((trace, counts) -> counts.splits.forEach(
                (key, tally) -> splits.computeIfAbsent(workloadOfTrace.apply(trace), _ -> new LinkedHashMap<>())
                        .merge(key, tally, Tally::plus)));
        return splits;
    }

    private OfTrace of(long trace) {
        return byTrace.computeIfAbsent(
                trace, _ -> new OfTrace(new Recorder(options.limits()), new LinkedHashMap<>(), new LinkedHashMap<>()));
    }
}
