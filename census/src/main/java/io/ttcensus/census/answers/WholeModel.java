package io.ttcensus.census.answers;

import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Layers;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Scales a profile of a few layers to the whole model, by repeating their ops.
 *
 * @param layerSeconds one layer's ops and gaps in one step, on the chip where that is longest
 */
public record WholeModel(Layers layers, double layerSeconds) {
    public static Optional<WholeModel> of(Workload workload) {
        return Layers.of(workload.facts()).map(layers -> {
            Map<Long, Double> byChip = new HashMap<>();
            workload.variants()
                    .forEach((variant, tally) -> byChip.merge(
                            variant.deviceKey().device(),
                            share(variant) * tally.time().seconds(),
                            Double::sum));
            double ops = byChip.values().stream()
                    .mapToDouble(Double::doubleValue)
                    .max()
                    .orElse(0);
            return new WholeModel(
                    layers,
                    ops / (double) Math.max(1, workload.steps().steps()) / layers.profiled() + layers.gapSeconds());
        });
    }

    public String sentence() {
        return "The whole model is modelled: %s of its %s layers %s profiled, and one takes %s."
                .formatted(
                        layers.profiled(),
                        layers.total(),
                        layers.profiled() == 1 ? "was" : "were",
                        Units.time(layerSeconds));
    }

    Workload scale(Workload workload) {
        int missing = layers.total() - layers.profiled();
        Map<DeviceKey, Tally> tallies = new LinkedHashMap<>(workload.tallies());
        Map<Variant, Tally> variants = new LinkedHashMap<>(workload.variants());
        workload.variants().forEach((variant, tally) -> {
            double factor = share(variant) * missing / layers.profiled();
            if (factor > 0) {
                variants.merge(variant, tally.scaled(factor), Tally::plus);
                tallies.merge(variant.deviceKey(), tally.scaled(factor), Tally::plus);
            }
        });
        Steps steps = workload.steps();
        long timed = steps.durations().total();
        Elapsed extra = Elapsed.ofSeconds((double) timed * missing * layerSeconds);
        return workload.with(
                tallies,
                variants,
                steps.with(StepCounter.TIME, steps.time().plus(extra))
                        .with(StepCounter.EXAMINED_TIME, steps.examinedTime().plus(extra))
                        .with(
                                StepCounter.OUTSIDE_TIME,
                                steps.outsideTime()
                                        .plus(Elapsed.ofSeconds((double) timed * missing * layers.gapSeconds())))
                        .with(shifted(steps.durations(), Math.round(missing * layerSeconds * 1e9))));
    }

    private static Histogram shifted(Histogram durations, long nanos) {
        long[] counts = new long[Scale.STEPS.buckets()];
        durations
                .counts()
                .forEach((bucket, count) ->
                        counts[Scale.STEPS.bucketOf(Scale.STEPS.upperNanos(Math.max(0, bucket - 1)) + nanos)] += count);
        return Histogram.of(counts);
    }

    private static double share(Variant variant) {
        return variant.opSpec().map(spec -> spec.observed().layerShare()).orElse(0.0);
    }
}
