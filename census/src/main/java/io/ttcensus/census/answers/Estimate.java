package io.ttcensus.census.answers;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Completes a workload's counts: estimates the times of untimed ops, and scales data-parallel ranks to equal steps. */
public final class Estimate {
    private Estimate() {}

    /** What ops of two sources are matched by: the row and, for a variant, the first two inputs, which all sources describe alike. */
    private record Signature(Key key, List<Tensor> inputs) {
        static Signature of(Variant variant) {
            return new Signature(
                    variant.deviceKey().key(),
                    variant.opSpec().stream()
                            .flatMap(spec -> spec.inputs().stream().limit(2).map(Tensor::withoutLogical))
                            .toList());
        }
    }

    /** Returns {@code counted} itself where there is nothing to estimate. */
    public static Workload of(Workload counted) {
        boolean sampled = counted.facts()
                .times()
                .filter(times -> times == Facts.Times.REALTIME_PROFILER || times == Facts.Times.DEVICE_PROFILER)
                .isPresent();
        return withOutsideTime(withEqualSteps(sampled ? withOwnMeans(counted) : counted));
    }

    /** The mean share of the steps in which a chip took part: a quarter, with four data-parallel ranks. */
    public static double shareOfSteps(Steps steps) {
        return steps.steps() == 0 ? 1 : Math.min(1, meanStepsOfAChip(steps) / (double) steps.steps());
    }

    private static double meanStepsOfAChip(Steps steps) {
        return steps.stepsOnDevices().values().stream()
                .mapToDouble(Long::doubleValue)
                .average()
                .orElse((double) steps.steps());
    }

    /** The busiest chip's time, scaled from the steps that it took part in to those that were timed. There must be a row. */
    static double busySecondsOfTimedSteps(Workload workload, Function<Tally, Elapsed> time) {
        Steps steps = workload.steps();
        Map<Long, Elapsed> chips = new HashMap<>();
        workload.tallies()
                .forEach((deviceKey, tally) -> chips.merge(deviceKey.device(), time.apply(tally), Elapsed::plus));
        return Collections.max(chips.values()).seconds()
                / shareOfSteps(steps)
                * (double) steps.durations().total()
                / (double) steps.steps();
    }

    /** Untimed ops get the mean of the profile's ops that are most like them. {@code source} names the profile. */
    public static Workload withTimesFrom(Workload counted, List<Workload> profile, String source) {
        Map<Key, Tally> byRow = new HashMap<>();
        Map<Signature, Tally> byInputs = new HashMap<>();
        for (Workload part : profile) {
            part.tallies().forEach((deviceKey, tally) -> byRow.merge(deviceKey.key(), tally, Tally::plus));
            part.variants().forEach((variant, tally) -> byInputs.merge(Signature.of(variant), tally, Tally::plus));
        }
        Map<Variant, Optional<Tally>> found = new HashMap<>();
        Workload filled = filled(
                counted,
                variant -> found.computeIfAbsent(
                        new Variant(DeviceKey.unbatched(variant.deviceKey().key(), 0), variant.spec()), anyChip -> {
                            Signature like = Signature.of(anyChip);
                            return timed(byInputs.get(like)).or(() -> timed(byRow.get(like.key)));
                        }));
        long untimed = counted.total().untimedOps();
        long estimated = untimed - filled.total().untimedOps();
        if (estimated == 0) {
            return counted;
        }
        Facts facts = counted.facts()
                .overriddenBy(Facts.timesFromProfile(Units.percent((double) estimated / (double) untimed)
                        + " of the untimed ops have the time of a similar op in " + source + "."));
        return new Workload(
                WorkloadId.parse(filled.name(), filled.clock() == Clock.HOST ? Clock.KERNEL : filled.clock()),
                filled.tallies(),
                filled.durations(),
                filled.steps(),
                filled.losses(),
                filled.replays(),
                filled.settings().with(facts, counted.placement()),
                filled.variants());
    }

    /** Where only some steps were timed, untimed ops get the mean of the timed ones. */
    private static Workload withOwnMeans(Workload counted) {
        return filled(
                counted,
                variant -> timed(
                        variant.spec().isEmpty()
                                ? counted.tallies().get(variant.deviceKey())
                                : counted.variants().get(variant)));
    }

    private static Optional<Tally> timed(@Nullable Tally tally) {
        return Optional.ofNullable(tally).filter(known -> known.ops() > 0);
    }

    /** Gives untimed ops the mean that {@code model} returns. A row's undescribed ops are passed to it with an empty spec. */
    private static Workload filled(Workload counted, Function<Variant, Optional<Tally>> model) {
        Map<DeviceKey, Tally> tallies = new LinkedHashMap<>(counted.tallies());
        Map<Variant, Tally> variants = new LinkedHashMap<>(counted.variants());
        Map<Variant, Long> untimed = new LinkedHashMap<>();
        tallies.forEach((deviceKey, tally) ->
                untimed.put(new Variant(deviceKey, ""), deviceKey.isBatched() ? 0 : tally.untimedOps()));
        variants.forEach((variant, tally) -> {
            untimed.put(variant, tally.untimedOps());
            untimed.merge(new Variant(variant.deviceKey(), ""), -tally.untimedOps(), Long::sum);
        });
        untimed.values().removeIf(count -> count <= 0);
        untimed.forEach((variant, count) -> model.apply(variant).ifPresent(like -> {
            double mean = like.meanSeconds();
            Tally change = Tally.clean(
                            count,
                            Elapsed.ofSeconds(mean * (double) count),
                            like.squaredSeconds() * (double) count / (double) Math.max(1, like.steadyOps()))
                    .minus(Tally.untimed(count));
            tallies.merge(variant.deviceKey(), change, Tally::plus);
            variants.computeIfPresent(variant, (_, tally) -> tally.plus(change));
        }));
        return untimed.isEmpty() ? counted : counted.with(tallies, variants, counted.steps());
    }

    /** A rank that made more steps than another is not slower, so each chip's counts are scaled to the mean number of steps. */
    private static Workload withEqualSteps(Workload workload) {
        Map<Long, Long> steps = workload.steps().stepsOnDevices();
        if (steps.values().stream().distinct().count() <= 1) {
            return workload;
        }
        double mean = meanStepsOfAChip(workload.steps());
        ToDoubleFunction<DeviceKey> factor =
                deviceKey -> steps.containsKey(deviceKey.device()) ? mean / (double) steps.get(deviceKey.device()) : 1;
        Map<DeviceKey, Tally> tallies = new LinkedHashMap<>(workload.tallies());
        Map<Variant, Tally> variants = new LinkedHashMap<>(workload.variants());
        tallies.replaceAll((deviceKey, tally) -> tally.scaled(factor.applyAsDouble(deviceKey)));
        variants.replaceAll((variant, tally) -> tally.scaled(factor.applyAsDouble(variant.deviceKey())));
        return workload.with(tallies, variants, workload.steps());
    }

    /** A card's times arrive after their step has ended, so the step's time outside ops is worked out here, not in the probe. */
    private static Workload withOutsideTime(Workload workload) {
        Steps steps = workload.steps();
        if (workload.facts().times().isEmpty()
                || workload.clock() == Clock.HOST
                || !steps.examinedTime().isZero()
                || steps.timedTokens() == 0
                || workload.tallies().isEmpty()
                || workload.total().lacksTimes()
                || Notices.tokensArePartial(workload)) {
            return workload;
        }
        double busySeconds = busySecondsOfTimedSteps(workload, Tally::wholeTime);
        Elapsed outside = Elapsed.ofSeconds(Math.max(0, steps.time().seconds() - busySeconds));
        return workload.with(
                workload.tallies(),
                workload.variants(),
                steps.with(StepCounter.OUTSIDE_TIME, outside).with(StepCounter.EXAMINED_TIME, steps.time()));
    }
}
