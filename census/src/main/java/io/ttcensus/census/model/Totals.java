package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Names;
import io.ttcensus.census.model.time.Histogram;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A workload shrunk to its totals is a workload with one nameless cell. It has no rows, chips or histograms, and of its
 * steps only the slow ones and a typical one for each.
 */
public final class Totals {
    private static final DeviceKey ALL = DeviceKey.unbatched(new Key(Names.NONE, Names.NONE, Key.UNKNOWN_TILES), 0);

    private Totals() {}

    public static Workload of(Workload whole) {
        Steps steps = whole.steps();
        StepDetails details = new StepDetails(
                0,
                0,
                steps.details().waitedSteps(),
                steps.details().waitedTime(),
                DecodePeriods.NONE,
                Map.of(),
                new StepLog(whole.log().slowCounts(), whole.log().slowAndTypical(), List.of(), List.of()));
        return new Workload(
                whole.name(),
                whole.clock(),
                Map.of(ALL, whole.total()),
                Map.of(),
                new Steps(
                        steps.steps(),
                        steps.tokens(),
                        steps.timedTokens(),
                        steps.time(),
                        steps.outsideTime(),
                        steps.examinedTime(),
                        Histogram.EMPTY,
                        details),
                whole.losses(),
                Replays.NONE,
                Settings.NONE);
    }

    /** With those that its name had when it was last shrunk, so that they never fall. */
    public static Workload since(Optional<Workload> earlier, Workload whole) {
        return earlier.filter(before -> before.clock() == whole.clock())
                .map(of(whole)::plus)
                .orElseGet(() -> of(whole));
    }

    /** What a view can show of totals: the slow steps. */
    public static Workload slowStepsOf(Workload totals) {
        return Workload.of(
                        totals.name(),
                        totals.clock(),
                        Map.of(),
                        Steps.untimed(totals.steps().steps(), totals.steps().tokens()))
                .with(totals.log());
    }
}
