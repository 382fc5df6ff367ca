package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.text.Units;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The trace whose runs are the steps.
 *
 * @param rivals other traces that ran about as often, and may be a part of each token too
 * @param leftOut its runs that are not whole
 */
record DecodeTrace(long id, List<Long> rivals, Set<Long> leftOut) {
    /** Of the traces that ran at least half as often as any, the one with most ops, unless the user has chosen. */
    static Optional<DecodeTrace> among(Map<Long, TraceRuns> traces, OptionalLong chosen, Path file) {
        if (chosen.isPresent()) {
            TraceRuns runs = traces.get(chosen.getAsLong());
            if (runs == null) {
                throw new BadInputException(file + " has no runs of trace " + chosen.getAsLong()
                        + ": leave out --trace and --steps, or choose among " + traces.keySet());
            }
            return Optional.of(new DecodeTrace(chosen.getAsLong(), List.of(), runs.uneven()));
        }
        int most = traces.values().stream().mapToInt(TraceRuns::count).max().orElse(0);
        List<Map.Entry<Long, TraceRuns>> frequent = traces.entrySet().stream()
                .filter(trace -> 2 * trace.getValue().count() >= most
                        && (most == 1 || trace.getValue().count() > 1))
                .sorted(Map.Entry.comparingByValue(
                        Comparator.comparingLong(TraceRuns::ops).reversed()))
                .toList();
        return frequent.stream()
                .findFirst()
                .map(first -> new DecodeTrace(
                        first.getKey(),
                        frequent.stream().skip(1).map(Map.Entry::getKey).toList(),
                        first.getValue().uneven()));
    }

    boolean hasAsStep(Op.Run run) {
        return run.trace() == id && !leftOut.contains(run.number());
    }

    /** With rivals, a run's time may be only a part of a token's. */
    boolean timesTokens() {
        return rivals.isEmpty();
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (!timesTokens()) {
            warnings.add(
                    "trace " + id + " was taken for decode, but " + rivals
                            + " ran about as often, so steps are not timed: confirm it with --trace, or count every op with --steps");
        }
        if (!leftOut.isEmpty()) {
            warnings.add(Units.count(leftOut.size(), "run") + " of trace " + id
                    + " had another number of ops than the rest, and did not count as a step");
        }
        return warnings;
    }
}
