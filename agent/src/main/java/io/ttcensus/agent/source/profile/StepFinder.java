package io.ttcensus.agent.source.profile;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Collects the runs and captures of a profile's traces, from which its steps are found. */
final class StepFinder {
    final Captures captures = new Captures();

    private final Map<Long, TraceRuns> traces = new TreeMap<>();
    private long ops;
    private int chipRuns;

    TraceRuns.Place add(Op.Run run, Op op) {
        TraceRuns.Place place =
                traces.computeIfAbsent(run.trace(), _ -> new TraceRuns()).add(run, ops++, op);
        chipRuns += place.isFirstOfChip() ? 1 : 0;
        return place;
    }

    /** The number of runs so far, counting each chip's part of a run separately. */
    int chipRuns() {
        return chipRuns;
    }

    /** With a stated number of steps, traces and their captures are ignored. */
    StepPlan plan(ProfileOptions options, Path file) {
        return new StepPlan(traces, options.steps().isEmpty() ? captures : new Captures(), options, file);
    }
}
