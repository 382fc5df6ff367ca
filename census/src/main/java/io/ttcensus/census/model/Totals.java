package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reduces an ended workload to its totals, which the JSON calls "shrunk". The result has one nameless row and no
 * histograms. Of its single steps it keeps the slow ones, and a typical one for each.
 */
public final class Totals {
    private static final DeviceKey ALL = DeviceKey.unbatched(new Key(Names.NONE, Names.NONE, Key.UNKNOWN_TILES), 0);

    private Totals() {}

    public static Workload of(Workload whole) {
        StepLog slow = new StepLog(whole.log().slowCounts(), whole.log().slowAndTypical(), List.of(), List.of());
        return new Workload(
                whole.id(),
                Map.of(ALL, whole.total()),
                Map.of(),
                Steps.of(whole.steps().counters()).with(slow),
                whole.losses(),
                Replays.NONE,
                Settings.NONE.with(whole.settings().endedHang()),
                Map.of());
    }

    /** Without any single step. */
    public static Workload bare(Workload whole) {
        return of(whole).with(StepLog.ofCounts(whole.log().slowCounts()));
    }

    /** Adds the totals that the name had when it was last reduced, so that they never fall. */
    public static Workload since(Optional<Workload> earlier, Workload whole) {
        return earlier.filter(before -> before.clock() == whole.clock())
                .map(of(whole)::plus)
                .orElseGet(() -> of(whole));
    }

    /** What a view can show of totals: the slow steps. */
    public static Workload slowStepsOf(Workload totals) {
        return Workload.of(
                        totals.id(),
                        Map.of(),
                        Steps.untimed(totals.steps().steps(), totals.steps().tokens()))
                .with(totals.log());
    }
}
