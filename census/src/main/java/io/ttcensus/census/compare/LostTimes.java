package io.ttcensus.census.compare;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Tally;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The share of one side's time that the other side may have run without timing it, and those rows, costliest first. */
public record LostTimes(double share, List<Key> rows) {
    /** From this share on, no comparison can be trusted. */
    public static final double MATERIAL = 0.05;

    /**
     * A lost sample has no row, so the losses that {@code lacking} has in excess of {@code whole} are assigned to rows with
     * fewer ops than expected, the costliest first. Any further missing ops count as really removed.
     */
    public static LostTimes of(Run whole, Run lacking, Set<Key> elsewhere) {
        double scale = lacking.lengthRatioTo(whole);
        double unassigned = Math.max(
                0,
                lacking.workload.losses().total()
                        - scale * whole.workload.losses().total());
        List<Key> keys = whole.keys().stream()
                .filter(key -> whole.tally(key).ops() > 0 && !elsewhere.contains(key))
                .sorted(Comparator.comparingDouble(key -> -whole.tally(key).meanSeconds()))
                .toList();
        Map<Key, Double> seconds = new LinkedHashMap<>();
        for (Key key : keys) {
            Tally there = whole.tally(key);
            Tally here = lacking.tally(key);
            double missing = Math.max(0, scale * (double) there.allOps() - (double) here.allOps());
            double untimed = Math.min(missing, (double) here.untimedOps());
            double assigned = Math.min(missing - untimed, unassigned);
            unassigned -= assigned;
            if (untimed + assigned > 0) {
                seconds.put(key, (untimed + assigned) / scale * there.meanSeconds());
            }
        }
        double all = keys.stream()
                .mapToDouble(key -> whole.tally(key).time().seconds())
                .sum();
        double lost = seconds.values().stream().mapToDouble(Double::doubleValue).sum();
        return new LostTimes(
                all == 0 ? 0 : Math.min(1, lost / all),
                seconds.entrySet().stream()
                        .sorted(Map.Entry.<Key, Double>comparingByValue().reversed())
                        .map(Map.Entry::getKey)
                        .toList());
    }
}
