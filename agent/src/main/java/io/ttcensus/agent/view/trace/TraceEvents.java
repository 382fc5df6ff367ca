package io.ttcensus.agent.view.trace;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.agent.io.StreamedArray;
import io.ttcensus.agent.report.Report;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.limits.Causes;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.steps.CulpritSpan;
import io.ttcensus.census.steps.SlowSteps;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes each workload as a process, and each chip as one of its tracks. Steps are placed next to each other, even if
 * they ran hours apart.
 */
public final class TraceEvents {
    private static final int STEP_TO_GAP_RATIO = 20;

    private final Consumer<JsonObject> events;
    private final int process;
    private final Causes causes;
    private final Map<String, Integer> tracks = new HashMap<>();
    private long nowNanos;

    private TraceEvents(Consumer<JsonObject> events, int process, Causes causes) {
        this.events = events;
        this.process = process;
        this.causes = causes;
    }

    public static boolean hasSteps(Report report) {
        return report.census().workloads().stream()
                .anyMatch(workload -> !workload.log().records().isEmpty());
    }

    public static void write(Report report, Writer out) throws IOException {
        if (!hasSteps(report)) {
            throw new BadInputException(
                    "there is no step record to trace: the source must have timed steps, as a profile of a decode trace or a program that calls ttc_step has");
        }
        StreamedArray<JsonObject> all = new StreamedArray<>(events -> list(report, events));
        Json.write(new JsonObject().with("traceEvents", all).with("displayTimeUnit", "ns"), false, out);
    }

    private static void list(Report report, Consumer<JsonObject> events) {
        int process = 0;
        for (Answers answers : report.answers()) {
            List<StepRecord> steps = answers.workload().log().records();
            if (!steps.isEmpty()) {
                TraceEvents trace =
                        new TraceEvents(events, ++process, answers.counted().causes());
                trace.name("process_name", 0, answers.workload().name());
                report.origin().windowSentence().ifPresent(trace::label);
                steps.forEach(step ->
                        trace.add(step, CulpritSpan.of(step, answers.workload().log())));
            }
        }
    }

    private void label(String text) {
        events.accept(event("process_labels", "M", 0, BigDecimal.ZERO, Map.of("labels", text)));
    }

    private void add(StepRecord step, Optional<CulpritSpan> culprit) {
        long stepNanos = step.time().ceilNanos();
        JsonObject about = new JsonObject()
                .with("summary", SlowSteps.sentence(step))
                .with("ops", step.opCount())
                .with("cut", step.isCut())
                .with("caveat", SlowSteps.caveat(step));
        String name = (step.slow().isPresent() ? "slow step, " : step.isTypical() ? "typical step, " : "step, ")
                + step.id().label();
        Map<Long, List<Integer>> chips = IntStream.range(0, step.ops().size())
                .boxed()
                .sorted(Comparator.comparingLong(index -> step.ops().get(index).startNanos()))
                .collect(Collectors.groupingBy(
                        index -> step.ops().get(index).deviceKey().device(), TreeMap::new, Collectors.toList()));
        if (chips.isEmpty()) {
            slice(name, "step", "steps", 0, stepNanos, about);
        }
        chips.forEach((chip, ops) -> {
            slice(name, "step", "chip " + chip, 0, stepNanos, about);
            addOps(step, "chip " + chip, ops, culprit.flatMap(CulpritSpan::op));
        });
        culprit.filter(span -> span.op().isEmpty())
                .ifPresent(gap -> slice(
                        "outside ops",
                        "gap",
                        "culprit",
                        gap.startNanos(),
                        gap.nanos(),
                        asCulprit(step, new JsonObject())));
        long end = step.ops().stream()
                .mapToLong(op -> op.startNanos() + op.nanos())
                .reduce(stepNanos, Math::max);
        nowNanos += end + end / STEP_TO_GAP_RATIO + 1;
    }

    /** A track's slices must nest, so an op that overlaps another, or outlasts its step, goes on a further track. */
    private void addOps(StepRecord step, String chip, List<Integer> ops, Optional<Integer> culprit) {
        long stepNanos = step.time().ceilNanos();
        List<Long> freeFrom = new ArrayList<>(List.of(0L));
        for (int index : ops) {
            StepOps.Op op = step.ops().get(index);
            int track = op.startNanos() + op.nanos() > stepNanos ? 1 : 0;
            while (track < freeFrom.size() && freeFrom.get(track) > op.startNanos()) {
                track++;
            }
            if (track == freeFrom.size()) {
                freeFrom.add(0L);
            }
            freeFrom.set(track, op.startNanos() + op.nanos());
            String kind = op.failed() ? "failed" : op.rearms() > 0 ? "replay" : "op";
            slice(
                    op.deviceKey().key().family() + (kind.equals("op") ? "" : " (" + kind + ")"),
                    kind,
                    track == 0 ? chip : chip + ", alongside " + track,
                    op.startNanos(),
                    op.nanos(),
                    culprit.equals(Optional.of(index)) ? asCulprit(step, arguments(op)) : arguments(op));
        }
    }

    private static JsonObject asCulprit(StepRecord step, JsonObject arguments) {
        return arguments.with("culprit", step.slow().map(slow -> slow.culprit().phrase()));
    }

    private JsonObject arguments(StepOps.Op op) {
        Key key = op.deviceKey().key();
        JsonObject arguments = new JsonObject().with("row", key.toString());
        causes.variantOf(key, op.spec())
                .ifPresent(variant -> arguments
                        .with("shapes", variant.description())
                        .with("cause", variant.cause().label()));
        if (op.thread() > 0) {
            arguments.with("thread", op.thread());
        }
        if (op.rearms() > 0) {
            arguments.with("rearms", op.rearms());
        }
        if (op.deviceKey().isBatched()) {
            arguments.with("copies", op.deviceKey().depth());
        }

        return arguments;
    }

    private void slice(String name, String category, String track, long startNanos, long nanos, JsonObject arguments) {
        int number = tracks.computeIfAbsent(track, _ -> name("thread_name", tracks.size() + 1, track));
        events.accept(event(name, "X", number, micros(nowNanos + startNanos), arguments)
                .with("cat", category)
                .with("dur", micros(nanos)));
    }

    /**
     * Names a process or track, and returns the track's id, which is unique in the whole trace as a thread id must be.
     */
    private int name(String what, int track, String name) {
        int number = process * 100_000 + track;
        events.accept(event(what, "M", number, BigDecimal.ZERO, Map.of("name", name)));
        return number;
    }

    private JsonObject event(String name, String phase, int track, BigDecimal start, Object arguments) {
        return new JsonObject()
                .with("name", name)
                .with("ph", phase)
                .with("pid", process)
                .with("tid", track)
                .with("ts", start)
                .with("args", arguments);
    }

    private static BigDecimal micros(long nanos) {
        return BigDecimal.valueOf(nanos, 3);
    }
}
