package io.ttcensus.agent.export;

import io.ttcensus.agent.source.ledger.Snapshot;
import io.ttcensus.census.analysis.ReplayCause;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Cell;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/** What was counted under one workload: rows, families, chips, losses and steps. */
final class CountSeries {
    private static final String[] ROW = {"workload", "family", "function", "tiles"};
    private static final String[] BATCH = {"workload", "family", "function", "tiles", "depth"};
    private static final String[] CHIP = {"workload", "device", "family"};

    private static final Metric OPS = Metric.counter("descriptors_total", "Clean, unbatched descriptors.", ROW);
    private static final Metric SECONDS =
            Metric.counter("descriptor_seconds_total", "Time in clean, unbatched descriptors.", ROW);
    private static final Metric BATCHES =
            Metric.counter("batched_brackets_total", "Clean brackets that held several copies.", BATCH);
    private static final Metric BATCH_SECONDS =
            Metric.counter("batched_seconds_total", "Time in clean brackets that held several copies.", BATCH);
    private static final Metric CHIP_OPS =
            Metric.counter("device_descriptors_total", "Clean, unbatched descriptors by chip.", CHIP);
    private static final Metric CHIP_SECONDS =
            Metric.counter("device_seconds_total", "Time in clean, unbatched descriptors by chip.", CHIP);
    private static final Metric IN_FLIGHT =
            Metric.gauge("inflight_oldest_seconds", "Age of the oldest descriptor that has not ended, or 0.", CHIP);
    private static final Metric INVALID =
            Metric.counter("invalid_samples_total", "Samples refused as wrong.", "workload", "reason");
    private static final Metric DROPPED = Metric.counter(
            "dropped_samples_total", "Samples that were sound but are in no total.", "workload", "reason");
    private static final Metric DROPPED_SECONDS =
            Metric.counter("dropped_seconds_total", "Time of the samples that a full table dropped.", "workload");
    private static final Metric FILTERED = Metric.counter(
            "filtered_samples_total", "Samples of families that TTCENSUS_FAMILY leaves out.", "workload");
    private static final Metric STEPS = Metric.counter("steps_total", "Decode steps.", "workload");
    private static final Metric TOKENS = Metric.counter("tokens_total", "Tokens that the steps made.", "workload");
    private static final Metric UNMATCHED = Metric.gauge(
            "batch_filter_unmatched",
            "1 for a name in PN_TT_ONCARD_BATCH_FAMILY that matches no family seen.",
            "workload",
            "name");
    private static final Metric INFO =
            Metric.gauge("workload_info", "Which clock took the workload's times.", "workload", "clock");

    private static final Metric STEP_SECONDS =
            Metric.counter("step_seconds_total", "Time in the steps that were timed.", "workload");
    private static final Metric OUTSIDE =
            Metric.counter("step_outside_seconds_total", "Step time that was spent in no descriptor.", "workload");
    private static final Metric EXAMINED = Metric.counter(
            "step_examined_seconds_total", "Time of the steps whose time outside descriptors is known.", "workload");
    private static final Metric AFTER = Metric.counter(
            "replays_after_total",
            "Replays by the family/function that last ended on the same chip.",
            "workload",
            "family",
            "function",
            "tiles",
            "after");

    private static final List<Trouble> TROUBLES = List.of(
            Trouble.of("recovered_descriptors_total", "Descriptors that completed after a re-arm", Tally::recoveredOps),
            Trouble.of(
                    "recovered_seconds_total",
                    "Whole brackets of descriptors that completed after a re-arm",
                    tally -> tally.recoveredTime().seconds()),
            Trouble.of("rearms_total", "Re-arms of the resident program", Tally::rearms),
            Trouble.of("failed_descriptors_total", "Descriptors that were given up on", Tally::failedOps));

    private record Trouble(Metric byRow, Metric byFamily, ToDoubleFunction<Tally> value) {
        static Trouble of(String name, String help, ToDoubleFunction<Tally> value) {
            return new Trouble(
                    Metric.counter(name, help + ", once nonzero.", ROW),
                    Metric.counter("family_" + name, help + ", by family.", "workload", "family"),
                    value);
        }
    }

    private final String workload;
    private final Consumer<Series> out;

    CountSeries(String workload, Consumer<Series> out) {
        this.workload = workload;
        this.out = out;
    }

    void addTotals(Workload counts) {
        Losses losses = counts.losses();
        Loss.Kind.INVALID
                .reasons()
                .forEach(loss -> out.accept(INVALID.of((double) losses.count(loss), workload, loss.label())));
        Loss.Kind.DROPPED
                .reasons()
                .forEach(loss -> out.accept(DROPPED.of((double) losses.count(loss), workload, loss.label())));
        out.accept(DROPPED_SECONDS.of(losses.droppedTime().seconds(), workload));
        out.accept(FILTERED.of((double) losses.count(Loss.FILTERED), workload));
        out.accept(STEPS.of((double) counts.steps().steps(), workload));
        out.accept(TOKENS.of((double) counts.steps().tokens(), workload));
        out.accept(STEP_SECONDS.of(counts.steps().time().seconds(), workload));
        out.accept(OUTSIDE.of(counts.steps().outsideTime().seconds(), workload));
        out.accept(EXAMINED.of(counts.steps().examinedTime().seconds(), workload));
        out.accept(INFO.of(1, workload, counts.clock().label()));
        counts.settings().unmatchedBatchFamilies().forEach(name -> out.accept(UNMATCHED.of(1, workload, name.name())));
    }

    void add(Family family) {

        TROUBLES.forEach(each ->
                out.accept(each.byFamily().of(each.value().applyAsDouble(family.total()), workload, family.name())));
        family.devices().forEach((device, tally) -> {
            String[] labels = {workload, device.toString(), family.name()};
            out.accept(CHIP_OPS.of((double) tally.ops(), labels));
            out.accept(CHIP_SECONDS.of(tally.time().seconds(), labels));
        });
    }

    private void add(ReplayCause cause) {
        Key key = cause.key();
        cause.after()
                .forEach(after -> out.accept(AFTER.of(
                        (double) after.replays(),
                        workload,
                        key.family(),
                        key.function(),
                        Long.toString(key.tiles()),
                        after.name())));
    }

    void addInFlight(Workload counts, List<Snapshot.InFlight> inFlight) {
        Map<List<String>, Double> oldest = new HashMap<>();
        // Times from the card arrive only when they are over, so there a 0 would claim more than is known.
        if (counts.clock() == Clock.HOST) {
            Map<String, Set<Long>> chips = new HashMap<>();
            counts.cells().forEach((cell, _) -> {
                if (chips.computeIfAbsent(cell.key().family(), _ -> new HashSet<>())
                        .add(cell.device())) {
                    oldest.put(chipLabels(cell), 0.0);
                }
            });
        }
        inFlight.stream()
                .filter(open -> open.workload().equals(workload))
                .forEach(open -> oldest.merge(chipLabels(open.cell()), open.ageSeconds(), Math::max));
        oldest.forEach((labels, age) -> out.accept(new Series(IN_FLIGHT, labels, age)));
    }

    private List<String> chipLabels(Cell cell) {
        return List.of(workload, Long.toString(cell.device()), cell.key().family());
    }

    /** Every series that belongs to one row. */
    static List<Series> of(String workload, Row row, Optional<ReplayCause> cause) {
        List<Series> series = new ArrayList<>();
        CountSeries counts = new CountSeries(workload, series::add);
        counts.add(row);
        cause.ifPresent(counts::add);
        return series;
    }

    private void add(Row row) {
        Key key = row.key();
        String[] labels = {workload, key.family(), key.function(), Long.toString(key.tiles())};
        out.accept(OPS.of((double) row.total().ops(), labels));
        out.accept(SECONDS.of(row.total().time().seconds(), labels));
        for (Trouble trouble : TROUBLES) {
            double value = trouble.value().applyAsDouble(row.total());
            if (value > 0) {
                out.accept(trouble.byRow().of(value, labels));
            }
        }
        for (Long depth : row.batches().keySet()) {
            String[] batchLabels = {workload, key.family(), key.function(), Long.toString(key.tiles()), depth.toString()
            };
            out.accept(BATCHES.of((double) row.atDepth(depth).ops(), batchLabels));
            out.accept(BATCH_SECONDS.of(row.atDepth(depth).time().seconds(), batchLabels));
        }
    }
}
