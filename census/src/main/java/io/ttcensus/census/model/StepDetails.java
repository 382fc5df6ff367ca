package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.util.HashMap;
import java.util.Map;

/**
 * What only some sources know of their steps.
 *
 * @param contextSum of the users' mean position in their sequences, over {@code contextSteps}
 * @param waitedTime how long the host waited for the card, in {@code waitedSteps}
 * @param byDevice the steps of the processes that used each chip. Data-parallel ranks each have their own.
 */
public record StepDetails(
        long contextSteps,
        double contextSum,
        long waitedSteps,
        Elapsed waitedTime,
        DecodePeriods spells,
        Map<Long, Long> byDevice,
        StepLog log) {
    public static final StepDetails NONE = of(DecodePeriods.NONE);

    public StepDetails {
        byDevice = Maps.copyWithout(byDevice, steps -> steps <= 0);
    }

    public static StepDetails of(DecodePeriods spells) {
        return new StepDetails(0, 0, 0, Elapsed.ZERO, spells, Map.of(), StepLog.NONE);
    }

    public StepDetails withDevices(Map<Long, Long> steps) {
        return new StepDetails(contextSteps, contextSum, waitedSteps, waitedTime, spells, steps, log);
    }

    public StepDetails with(StepLog other) {
        return new StepDetails(contextSteps, contextSum, waitedSteps, waitedTime, spells, byDevice, other);
    }

    StepDetails plus(StepDetails other) {
        return new StepDetails(
                Math.addExact(contextSteps, other.contextSteps),
                contextSum + other.contextSum,
                Math.addExact(waitedSteps, other.waitedSteps),
                waitedTime.plus(other.waitedTime),
                spells.plus(other.spells),
                Maps.merge(byDevice, other.byDevice, Math::addExact),
                log.plus(other.log));
    }

    StepDetails minus(StepDetails other) {
        Map<Long, Long> steps = new HashMap<>(byDevice);
        steps.replaceAll((device, count) -> count - other.byDevice.getOrDefault(device, 0L));
        return new StepDetails(
                contextSteps - other.contextSteps,
                contextSum - other.contextSum,
                waitedSteps - other.waitedSteps,
                waitedTime.minus(other.waitedTime),
                spells.after(other.spells),
                steps,
                log.minus(other.log));
    }

    boolean covers(StepDetails earlier) {
        return contextSteps >= earlier.contextSteps
                && contextSum >= earlier.contextSum
                && waitedSteps >= earlier.waitedSteps
                && waitedTime.compareTo(earlier.waitedTime) >= 0
                && log.covers(earlier.log);
    }
}
