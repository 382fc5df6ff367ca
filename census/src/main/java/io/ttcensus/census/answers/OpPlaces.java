package io.ttcensus.census.answers;

import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where in a typical step each variant's ops run, counted from 1 on the first chip that has the variant. */
public final class OpPlaces {
    private final Map<Identity, Places> all = new HashMap<>();

    private record Identity(Key key, String spec) {}

    private record Places(long device, List<Long> numbers) {}

    public OpPlaces(StepLog log) {
        Map<Long, Long> counts = new HashMap<>();
        // A profile's variants have numbers of their own.
        for (StepOps.Op op : log.typical()
                .filter(step -> !step.id().isRun())
                .map(StepRecord::ops)
                .orElse(StepOps.NONE)) {
            long device = op.deviceKey().device();
            long number = counts.merge(device, 1L, Long::sum);
            Places places = all.computeIfAbsent(
                    new Identity(op.deviceKey().key(), op.spec()), _ -> new Places(device, new ArrayList<>()));
            if (places.device == device && places.numbers.size() <= OpSpec.Observed.OPS_NAMED) {
                places.numbers.add(number);
            }
        }
    }

    /** "ops 3, 9, 15, … of a step". */
    public Optional<String> of(VariantAnswer variant) {
        return Optional.ofNullable(all.get(new Identity(variant.key(), variant.text())))
                .map(places -> OpSpec.Observed.phrase(places.numbers) + " of a step");
    }
}
