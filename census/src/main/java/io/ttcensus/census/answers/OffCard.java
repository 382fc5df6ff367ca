package io.ttcensus.census.answers;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A profile's time that is in no op on the card. It is shown but is no lever, since it includes compilation and profiler overhead.
 *
 * @param gapTime between untraced ops, on the chip that has most of it
 */
public record OffCard(long hostOps, Optional<Elapsed> hostTime, Optional<Elapsed> gapTime) {
    public static final OffCard NONE = new OffCard(0, Optional.empty(), Optional.empty());

    /** For the top of a report, where the host's ops outweigh the card's. */
    public Optional<String> warning(Census census) {
        return hostTime.filter(time -> time.compareTo(cardTime(census)) > 0)
                .map(time ->
                        "Most of the time is on the host, where %s took %s, against %s on the card. The figures below leave that out: report --ops lists those ops."
                                .formatted(Units.count(hostOps, "op"), Units.time(time), Units.time(cardTime(census))));
    }

    private static Elapsed cardTime(Census census) {
        Map<Long, Elapsed> chips = new HashMap<>();
        census.workloads().forEach(workload -> workload.rows().forEach(row -> row.addBusyTimesTo(chips)));
        return chips.values().stream().max(Comparator.naturalOrder()).orElse(Elapsed.ZERO);
    }

    public List<String> sentences(Census census) {
        List<String> sentences = new ArrayList<>();
        if (hostOps > 0) {
            Elapsed card = cardTime(census);
            sentences.add(Units.count(hostOps, "op") + " ran on the host"
                    + hostTime.map(time ->
                                    " and took " + Units.time(time) + ", against " + Units.time(card) + " on the card")
                            .orElse("")
                    + ".");
        }
        gapTime.filter(time -> !time.isZero())
                .ifPresent(
                        time -> sentences.add(
                                "The gaps between untraced ops add up to " + Units.time(time)
                                        + ". They include compilation and the profiler's overhead, so run the ops in a trace to learn what gaps cost."));
        return sentences;
    }
}
