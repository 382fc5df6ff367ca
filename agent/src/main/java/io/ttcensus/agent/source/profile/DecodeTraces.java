package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.text.Units;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The traces whose runs make the steps.
 *
 * @param makeTokens false where their runs may be only a part of a token, or not decode at all
 */
record DecodeTraces(List<Long> ids, boolean makeTokens, List<String> warnings) {

    private static final int TRACES_NAMED = 8;

    static DecodeTraces stated(List<Long> ids, Map<Long, TraceRuns> traces, Path file) {
        for (long id : ids) {
            if (!traces.containsKey(id)) {
                throw new BadInputException(file + " has no runs of trace " + id
                        + ": leave out --trace and --steps, or choose among " + traces.keySet());
            }
        }
        return new DecodeTraces(ids, true, List.of());
    }

    /**
     * Among the traces that ran at least half as often as the most frequent, picks the one with the most ops. If some
     * traces have an op that only decode has, only those are considered.
     */
    static DecodeTraces guessed(Map<Long, TraceRuns> traces, Captures captures) {
        boolean anyDecode = traces.values().stream().anyMatch(TraceRuns::looksLikeDecode);
        List<Long> likely = frequent(traces, trace -> !anyDecode || trace.looksLikeDecode());
        List<Long> onlyCaptured =
                captures.traces().stream().filter(id -> !traces.containsKey(id)).toList();
        String captured = named(onlyCaptured) + (onlyCaptured.size() == 1 ? " was" : " were") + " only captured";
        if (likely.isEmpty()) {
            return new DecodeTraces(
                    List.of(),
                    true,
                    onlyCaptured.isEmpty() ? List.of() : List.of(captured + ", so there are no steps"));
        }
        long id = likely.getFirst();
        TraceRuns chosen = Objects.requireNonNull(traces.get(id));
        if (!anyDecode && captures.decodeFamily().isPresent()) {
            return new DecodeTraces(
                    List.of(id),
                    false,
                    List.of("trace " + id + " ran, but seems to be prefill: "
                            + (onlyCaptured.isEmpty() ? "" : captured + ", and ") + "decode's "
                            + captures.decodeFamily().get()
                            + " has no time. So no tokens are counted: profile a run that decodes, or confirm it with --trace "
                            + id));
        }
        List<String> warnings = new ArrayList<>();
        if (!onlyCaptured.isEmpty()) {
            warnings.add("trace " + id + " ran and was taken for decode, while " + captured
                    + ": if decode never ran, profile a run in which it does; otherwise confirm it with --trace " + id);
        } else if (chosen.looksLikePrefill()) {
            warnings.add("trace " + id + " was taken for decode, but its attention is that of prefill, so a token here "
                    + "may be a whole prompt: profile a run that decodes, or confirm it with --trace " + id);
        }
        List<Long> alternatives = traces.entrySet().stream()
                .filter(other -> other.getKey() != id
                        && ranAboutAsOften(other.getValue(), chosen.count())
                        && !(anyDecode && other.getValue().looksLikePrefill()))
                .map(Map.Entry::getKey)
                .toList();
        if (!alternatives.isEmpty()) {
            warnings.add("trace " + id + " was taken for decode, but " + alternatives
                    + " ran about as often, so no tokens are counted: pass --trace " + id + ","
                    + alternatives.stream().map(String::valueOf).collect(Collectors.joining(","))
                    + " if a step runs each of them, or --trace " + id
                    + " if it is a step alone");
        }
        long missing = captures.missingFrom(id, chosen.calls());
        if (missing > 0) {
            warnings.add("trace " + id + " captured " + Units.count(missing, "op")
                    + " that none of its runs has, as when the profiler's buffer overflows, so no tokens are counted: "
                    + StepPlan.OVERFLOW_REMEDY + ", or take the runs as they are with --trace " + id);
        }
        return new DecodeTraces(List.of(id), alternatives.isEmpty() && missing == 0, warnings);
    }

    /** "trace 1", or "traces 1, 2". */
    static String named(List<Long> ids) {
        return (ids.size() == 1 ? "trace " : "traces ") + Units.few(ids, TRACES_NAMED, "trace");
    }

    /** The frequent traces among those that pass the test, the one with the most ops first. */
    private static List<Long> frequent(Map<Long, TraceRuns> traces, Predicate<TraceRuns> test) {
        int most = traces.values().stream()
                .filter(test)
                .mapToInt(TraceRuns::count)
                .max()
                .orElse(0);
        return traces.entrySet().stream()
                .filter(trace -> test.test(trace.getValue()) && ranAboutAsOften(trace.getValue(), most))
                .sorted(Map.Entry.comparingByValue(
                        Comparator.comparingLong(TraceRuns::ops).reversed()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static boolean ranAboutAsOften(TraceRuns trace, int runs) {
        return 2 * trace.count() >= runs && (runs == 1 || trace.count() > 1);
    }
}
