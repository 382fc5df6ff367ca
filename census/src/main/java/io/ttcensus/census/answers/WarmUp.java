package io.ttcensus.census.answers;

import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.Pace;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** Takes warm-up out of a workload, so that prices and comparisons do not depend on what had to be compiled. */
public final class WarmUp {
    private WarmUp() {}

    /** As if each first call had taken its row's mean. */
    public static Workload removedFrom(Workload workload) {
        Workload warm = workload.withTallies(Tally::asIfWarm);
        return warm.with(warm.tallies(), warm.variants(), stepsWithout(workload));
    }

    /** The steps, shortened by the warm-up that ran inside them. A program may also warm up before its first step. */
    static Steps stepsWithout(Workload workload) {
        Steps steps = workload.steps();

        Map<Long, Double> excess = new HashMap<>();
        workload.tallies().forEach((deviceKey, tally) -> {
            if (tally.warmUpOps() > 0) {
                excess.merge(
                        deviceKey.device(),
                        tally.time().minus(tally.asIfWarm().time()).seconds(),
                        Double::sum);
            }
        });
        if (excess.isEmpty() || steps.time().isZero() || steps.steps() == 0) {
            return steps;
        }
        double seconds = steps.time().seconds();

        double unexplained = seconds * (1 - new Pace(steps).outsideShare().orElse(0))
                - Estimate.busySecondsOfTimedSteps(
                        workload, tally -> tally.asIfWarm().wholeTime());
        if (2 * unexplained < Collections.max(excess.values())) {
            return steps;
        }
        double inSteps = Math.min(
                unexplained,
                excess.values().stream().mapToDouble(Double::doubleValue).sum());
        double factor = 1 - inSteps / seconds;
        return steps.with(StepCounter.TIME, Elapsed.ofSeconds(seconds * factor))
                .with(
                        StepCounter.EXAMINED_TIME,
                        Elapsed.ofSeconds(steps.examinedTime().seconds() * factor));
    }
}
