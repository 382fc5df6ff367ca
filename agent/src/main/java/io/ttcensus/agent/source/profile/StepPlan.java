package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Which runs of a profile's traces make which steps. Only complete runs count, so no figure per token lacks some ops. */
final class StepPlan {
    static final String OVERFLOW_REMEDY = "profile fewer steps, or call ttnn.ReadDeviceProfiler between them";

    private final DecodeTraces decode;
    private final int tokensPerStep;
    private final List<Step> steps;
    private final Map<Op.Run, Step> byRun = new HashMap<>();
    private final long runsLeftOut;
    private final String remedy;

    StepPlan(Map<Long, TraceRuns> traces, Captures captures, ProfileOptions options, Path file) {
        decode = options.traces().isEmpty()
                ? DecodeTraces.guessed(traces, captures)
                : DecodeTraces.stated(options.traces(), traces, file);
        tokensPerStep = decode.makeTokens() ? options.tokensPerStep() : 0;
        List<TraceRuns> chosen = decode.ids().stream()
                .map(id -> Objects.requireNonNull(traces.get(id)))
                .toList();
        steps = groupedRuns(chosen).stream()
                .filter(runs -> runs.stream()
                        .allMatch(run -> Objects.requireNonNull(traces.get(run.id.trace()))
                                .isWhole(run)))
                .map(runs -> Step.of(runs, decode.makeTokens()))
                .toList();
        steps.forEach(step -> step.runs().forEach(run -> byRun.put(run, step)));
        runsLeftOut = chosen.stream().mapToLong(TraceRuns::count).sum() - byRun.size();
        remedy = chosen.stream().anyMatch(TraceRuns::hasStaleClock)
                ? "profile again, since a stale clock is a fault of the profiler"
                : OVERFLOW_REMEDY;
    }

    /** Groups one run of each trace: by run number if all traces ran equally often, and otherwise by order in the file. */
    private static List<List<TraceRuns.Run>> groupedRuns(List<TraceRuns> traces) {
        if (traces.stream().map(TraceRuns::count).distinct().count() == 1) {
            List<List<TraceRuns.Run>> numbered = traces.stream()
                    .map(trace -> trace.runs().stream()
                            .sorted(Comparator.comparingLong(run -> run.id.number()))
                            .toList())
                    .toList();
            return IntStream.range(0, traces.getFirst().count())
                    .mapToObj(index ->
                            numbered.stream().map(runs -> runs.get(index)).toList())
                    .toList();
        }
        List<List<TraceRuns.Run>> groups = new ArrayList<>();
        Map<Long, TraceRuns.Run> latest = new LinkedHashMap<>();
        traces.stream()
                .flatMap(trace -> trace.runs().stream())
                .sorted(Comparator.comparingLong(run -> run.firstOpIndex))
                .forEach(run -> {
                    latest.put(run.id.trace(), run);
                    if (latest.size() == traces.size()) {
                        groups.add(List.copyOf(latest.values()));
                        latest.clear();
                    }
                });
        return groups;
    }

    /** Whether the trace is one of those whose runs make the steps. */
    boolean isDecode(long trace) {
        return decode.ids().contains(trace);
    }

    boolean hasDecode() {
        return !decode.ids().isEmpty();
    }

    /** Whether some of the decode traces' ops belong to steps and others do not. */
    boolean splitsATrace() {
        return runsLeftOut > 0 && !steps.isEmpty();
    }

    /** Whether the run's ops count as decode: those of steps do, or if there is no step, those of the decode traces. */
    boolean takesForDecode(Op.Run run) {
        return steps.isEmpty() ? isDecode(run.trace()) : byRun.containsKey(run);
    }

    Optional<Step> stepOf(Op.Run run) {
        return Optional.ofNullable(byRun.get(run));
    }

    List<Step> timedSteps() {
        return steps.stream().filter(step -> step.nanos().isPresent()).toList();
    }

    int tokensPerStep() {
        return tokensPerStep;
    }

    /** A step with an unknown gap is counted and not timed. */
    Steps steps() {
        long[] buckets = new long[Scale.STEPS.buckets()];
        List<Step> timed = timedSteps();
        Elapsed time = Elapsed.ZERO;
        Elapsed outside = Elapsed.ZERO;
        for (Step step : timed) {
            long nanos = step.nanos().orElseThrow();
            buckets[Scale.STEPS.bucketOf(nanos)]++;
            time = time.plus(Elapsed.ofNanos(nanos));
            outside = outside.plus(Elapsed.ofNanos(Math.max(0, nanos - step.busyNanos())));
        }
        return Steps.untimed(steps.size(), (long) steps.size() * tokensPerStep)
                .with(StepCounter.TIMED_TOKENS, (long) timed.size() * tokensPerStep)
                .with(StepCounter.TIME, time)
                .with(StepCounter.OUTSIDE_TIME, outside)
                .with(StepCounter.EXAMINED_TIME, time)
                .with(Histogram.of(buckets));
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>(decode.warnings());
        if (runsLeftOut > 0) {
            String traces = DecodeTraces.named(decode.ids());
            warnings.add(
                    steps.isEmpty()
                            ? "no run of " + traces
                                    + " has all its ops and their times, so there is no figure per token: " + remedy
                                    + ". --steps gives partial figures"
                            : Units.count(runsLeftOut, "run") + " of " + traces + " lost lines or times"
                                    + (decode.ids().size() > 1 ? ", or had no matching run of the other traces" : "")
                                    + ". Figures per token are from the " + Units.count(steps.size(), "whole step")
                                    + ". To lose none, " + remedy);
        }
        return warnings;
    }
}
