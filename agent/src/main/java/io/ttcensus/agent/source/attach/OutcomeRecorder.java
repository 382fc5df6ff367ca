package io.ttcensus.agent.source.attach;

import io.ttcensus.census.model.text.Units;
import io.ttcensus.probe.Descriptor;
import io.ttcensus.probe.Probe;
import io.ttcensus.probe.Span;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/** Records outcomes with this process's probe, and warns of families that are too quick for uprobes to time. */
final class OutcomeRecorder implements Consumer<Outcome> {
    private static final double MAX_COST_FRACTION = 0.05;
    private static final int OPS_BETWEEN_CHECKS = 1000;

    /** Bounds the rows, which would grow without limit if a spec named a pointer as the tiles. */
    private static final int MAX_ROWS = 1 << 16;

    private final double pairSeconds;
    private final boolean stepsOnly;
    private final Consumer<String> say;
    private final Consumer<String> warn;
    private final Map<Subject, Row> rows = new HashMap<>();
    private final Set<String> warnedFamilies = new HashSet<>();
    private final Map<OpenCall, Span> inFlight = new HashMap<>();
    private long recorded;
    private long rejected;
    private long steps;
    private long lost;
    private long unjoined;

    private static final class Row {
        final Subject subject;
        final Descriptor descriptor;
        long ops;
        double seconds;

        Row(Subject subject) {
            this.subject = subject;
            descriptor = subject.tiles() == Subject.UNKNOWN_TILES
                    ? Probe.descriptorWithoutTiles(subject.device(), subject.family(), subject.function())
                    : Probe.descriptor(subject.device(), subject.family(), subject.function(), subject.tiles());
        }

        double mean() {
            return seconds / (double) ops;
        }
    }

    /** {@code stepsOnly} is for a spec without families. */
    OutcomeRecorder(double pairSeconds, boolean stepsOnly, Consumer<String> say, Consumer<String> warn) {
        this.stepsOnly = stepsOnly;
        this.pairSeconds = pairSeconds;
        this.say = say;
        this.warn = warn;
    }

    @Override
    public void accept(Outcome outcome) {
        switch (outcome) {
            case Outcome.Completed completed -> record(completed);
            case Outcome.Failed(Subject subject, long start, long nanos, int rearms) -> {
                if (rowOf(subject).descriptor.recordFailed(start / 1e9, nanos / 1e9, rearms)) {
                    recorded++;
                } else {
                    rejected++;
                }
            }
            case Outcome.Step(long nanos, OptionalLong busy) -> step(nanos / 1e9, busy.orElse(-1) / 1e9);
            case Outcome.UntimedStep() -> step(-1, -1);
            case Outcome.Lost(long count) -> {
                if (lost == 0) {
                    warn.accept("events came faster than they were read, and some are lost. Calls that overlap the"
                            + " loss are not timed. Probe fewer calls, or leave a CPU free for ttcensus");
                }
                lost += count;
                Probe.recordLost("source_lost", count);
            }
            case Outcome.Unjoined(long count) -> {
                unjoined += count;
                Probe.recordLost("unjoined", count);
            }
        }
    }

    /** Keeps a span open for each call, only so that a hang is visible. The times come from the kernel's events. */
    void showInFlight(Set<OpenCall> calls) {
        inFlight.forEach((call, span) -> {
            if (!calls.contains(call)) {
                span.cancel();
            }
        });
        inFlight.keySet().retainAll(calls);
        calls.forEach(call -> inFlight.computeIfAbsent(
                call, _ -> rowOf(call.subject()).descriptor.begin()));
    }

    /** Says what was recorded, and returns whether anything was. */
    boolean summarize() {
        rows.values().stream()
                .filter(row -> row.ops > 0)
                .sorted(Comparator.comparingDouble(Row::mean))
                .forEach(this::warnIfQuick);
        say.accept("uprobes recorded " + Units.count(recorded, "descriptor") + " and " + Units.count(steps, "token")
                + "; " + Units.count(rejected) + " invalid, dropped or filtered, " + Units.count(unjoined)
                + " unjoined, " + Units.count(lost, "event") + " lost");
        long results = stepsOnly ? steps : recorded;
        if (results + rejected + unjoined + lost == 0) {
            warn.accept("no " + (stepsOnly ? "token" : "submit")
                    + " function was called: check that the program was decoding, and that the"
                    + " compiler has not inlined them");
        }
        return results > 0;
    }

    private void record(Outcome.Completed done) {
        Row row = rowOf(done.subject());
        double seconds = done.nanos() / 1e9;
        Descriptor descriptor = done.copies() == 1 ? row.descriptor : row.descriptor.batched(done.copies());
        if (!descriptor.recordAt(done.startNanos() / 1e9, seconds, done.rearms())) {
            rejected++;
            return;
        }
        recorded++;
        if (done.rearms() == 0 && done.copies() == 1) {
            row.seconds += seconds;
            if (++row.ops % OPS_BETWEEN_CHECKS == 0) {
                warnIfQuick(row);
            }
        }
    }

    private void step(double seconds, double busySeconds) {
        Probe.recordStep(1, seconds, busySeconds);
        steps++;
    }

    private Row rowOf(Subject subject) {
        return rows.size() < MAX_ROWS || rows.containsKey(subject)
                ? rows.computeIfAbsent(subject, Row::new)
                : new Row(subject);
    }

    private void warnIfQuick(Row row) {
        Subject subject = row.subject;
        if (pairSeconds > MAX_COST_FRACTION * row.mean() && warnedFamilies.add(subject.family())) {
            warn.accept(
                    "a probe pair costs " + Units.percent(pairSeconds / row.mean()) + " of the mean of "
                            + subject.family() + "/" + subject.function()
                            + (subject.tiles() == Subject.UNKNOWN_TILES ? "" : "/" + subject.tiles()) + " ("
                            + Units.time(row.mean())
                            + "), so this family runs slower and its fixed cost is overstated: add the probe to the program instead");
        }
    }
}
