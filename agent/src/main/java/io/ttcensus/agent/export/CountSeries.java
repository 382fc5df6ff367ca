package io.ttcensus.agent.export;

import io.ttcensus.agent.source.ledger.LiveWork;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.ReplayCause;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.NameList;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** What was counted under one workload: rows, families, chips, losses and steps. A given writer has the workload's label. */
final class CountSeries {
    private static final List<String> ROW = List.of("workload", "family", "function", "tiles");
    private static final List<RareCounter> RARE = List.of(
            new RareCounter(
                    "recovered_descriptors_total", Tally::recoveredOps, "Descriptors that completed after a re-arm"),
            new RareCounter(
                    "recovered_seconds_total",
                    tally -> tally.recoveredTime().seconds(),
                    "Total time, including retries, of descriptors that completed after a re-arm"),
            new RareCounter("rearms_total", Tally::rearms, "Re-arms of the resident program"),
            new RareCounter("failed_descriptors_total", Tally::failedOps, "Descriptors that failed and were abandoned"),
            new RareCounter(
                    "failed_seconds_total",
                    tally -> tally.failedTime().seconds(),
                    "Total time, including retries, of descriptors that failed"),
            new RareCounter(
                    "warm_up_descriptors_total",
                    Tally::warmUpOps,
                    "First calls, among the clean descriptors, that took much longer than the next ones"),
            new RareCounter(
                    "warm_up_seconds_total",
                    tally -> tally.warmUpTime().seconds(),
                    "The part of the clean time that was warm-up"));

    /** A counter that is zero for most rows. A family has it from zero, and a row only above zero. */
    private record RareCounter(String name, ToDoubleFunction<Tally> value, String help) {}

    private CountSeries() {}

    /** The nonzero counters of a workload that has been shrunk to its totals. */
    static List<Series> ofShrunk(Workload totals) {
        List<Series> series =
                SeriesWriter.collect(totals.name(), out -> addWorkloadTotals(totals, out.since(Metric.Since.TOTALS)));
        series.removeIf(each -> each.value() == 0);
        return series;
    }

    private static void addWorkloadTotals(Workload totals, SeriesWriter out) {
        Tally all = totals.total();
        out.counter("workload_descriptors_total", all.ops(), "Clean, unbatched descriptors of all rows.");
        out.counter(
                "workload_seconds_total", all.time().seconds(), "Time in clean, unbatched descriptors of all rows.");
        out.counter("steps_total", totals.steps().steps(), "Decode steps.");
        out.counter("tokens_total", totals.steps().tokens(), "Tokens that the steps produced.");
        out.counter("step_seconds_total", totals.steps().time().seconds(), "Time in the steps that were timed.");
    }

    /** The counters are those of {@code totals}, which include the counts from before the workload was last shrunk. */
    static void addTotals(Workload counts, Workload totals, SeriesWriter out) {
        addWorkloadTotals(totals, out);
        Losses losses = totals.losses();
        addLosses("invalid_samples_total", losses, Loss.Kind.INVALID, "Samples rejected as invalid.", out);
        addLosses(
                "dropped_samples_total",
                losses,
                Loss.Kind.DROPPED,
                "Valid samples that were dropped, and are in no total.",
                out);
        out.counter(
                "dropped_seconds_total",
                losses.droppedTime().seconds(),
                "Time of the samples that a full table dropped.");
        out.counter(
                "filtered_samples_total",
                losses.count(Loss.FILTERED),
                "Samples of families that TTCENSUS_FAMILY leaves out.");
        Steps steps = totals.steps();
        out.counter(
                "failed_steps_total",
                steps.count(StepCounter.FAILED_STEPS),
                "Steps that threw, and delivered nothing.");
        out.counter(
                "step_outside_seconds_total",
                steps.outsideTime().seconds(),
                "Step time that was spent in no descriptor.");
        out.counter(
                "step_examined_seconds_total",
                steps.examinedTime().seconds(),
                "Time of the steps whose time outside descriptors is known.");
        if (steps.count(StepCounter.WAITED_STEPS) > 0) {
            out.counter(
                    "step_wait_seconds_total",
                    steps.time(StepCounter.WAITED_TIME).seconds(),
                    "Time for which steps waited for the card.");
        }
        if (steps.cpuWaitShare().isPresent()) {
            out.counter(
                    "cpu_wait_seconds_total",
                    steps.time(StepCounter.CPU_WAIT_TIME).seconds(),
                    "Step time for which the decode thread was ready to run and had no CPU.");
            out.counter(
                    "cpu_watched_seconds_total",
                    steps.time(StepCounter.CPU_WATCHED_TIME).seconds(),
                    "Time of the steps whose wait for a CPU is known.");
        }
        if (!counts.log().timings().isEmpty()) {
            addSlowSteps(counts, totals.log(), out);
        }
        Settings settings = counts.settings();
        if (!settings.started().equals(Instant.EPOCH)) {
            out.gauge(
                    "workload_start_time_seconds",
                    (double) settings.started().toEpochMilli() / 1000,
                    "When the workload's latest process started, in seconds since 1970.");
        }
        settings.build()
                .ifPresent(build -> out.with("build", build)
                        .gauge("workload_build_info", 1, "The TTCENSUS_BUILD of the workload's latest process."));
        counts.facts()
                .times()
                .ifPresent(times ->
                        out.with("source", times.label()).gauge("times_info", 1, "Where the ops' times come from."));
        out.with("clock", counts.clock().label())
                .gauge("workload_info", 1, "The clock that measured the workload's times.");
        String help = "1 for a name in PN_TT_ONCARD_BATCH_FAMILY that matches no family seen.";
        for (NameList.Unmatched name : settings.unmatchedBatchFamilies()) {
            out.with("name", name.name()).gauge("batch_filter_unmatched", 1, help);
        }
    }

    /** Exports zeros too, since Prometheus sees no increase in a series' first value. */
    private static void addSlowSteps(Workload counts, StepLog log, SeriesWriter out) {
        Map<String, Long> slow =
                new HashMap<>(Map.of(Culprit.OUTSIDE_OPS, 0L, Culprit.CPU_WAIT, 0L, Culprit.UNKNOWN, 0L));
        counts.tallies().forEach((deviceKey, _) -> slow.put(deviceKey.key().family(), 0L));
        slow.putAll(log.slowCounts());
        slow.forEach((family, count) -> out.with("family", family)
                .counter(
                        "slow_steps_total",
                        count,
                        "Steps that were much slower than recent ones, by their culprit's family."));
    }

    private static void addLosses(String name, Losses losses, Loss.Kind kind, String help, SeriesWriter out) {
        kind.reasons().forEach(loss -> out.with("reason", loss.label()).counter(name, losses.count(loss), help));
    }

    static void add(Family family, SeriesWriter out) {
        SeriesWriter whole = out.with("family", family.name());
        for (RareCounter each : RARE) {
            whole.counter("family_" + each.name, each.value.applyAsDouble(family.total()), each.help + ", by family.");
        }
        family.devices().forEach((device, tally) -> {
            SeriesWriter chip = whole.with("device", device);
            if (tally.untimedOps() > 0) {
                chip.counter(
                        "device_untimed_descriptors_total",
                        tally.untimedOps(),
                        "Descriptors that ran without being timed, by chip. Absent while zero.");
            }
            chip.counter("device_descriptors_total", tally.ops(), "Clean, unbatched descriptors by chip.");
            chip.counter(
                    "device_seconds_total", tally.time().seconds(), "Time in clean, unbatched descriptors by chip.");
        });
    }

    static void addLoads(Answers answers, SeriesWriter workload) {
        // Merged rows have no shapes, so these counters would decrease. Stop exporting them instead.
        if (answers.rows().stream().anyMatch(row -> row.key().isMerged())) {
            return;
        }
        answers.causes().loads().forEach((device, load) -> {
            SeriesWriter out = workload.with("device", device);
            out.counter(
                    "dram_bytes_total",
                    load.dramBytes(),
                    "Bytes moved to and from DRAM, computed from the shapes of the ops for which they are known.");
            load.chip().ifPresent(chip -> {
                out.gauge("dram_limit_bytes_per_second", chip.dramBytesPerSecond(), "The chip's DRAM bandwidth.");
                out.counter(
                        "math_limit_seconds_total",
                        load.mathSeconds(),
                        "The minimum time that the matmuls and convolutions with known shapes would take on all of the chip's cores.");
            });
        });
    }

    static void addInFlight(Workload counts, List<LiveWork.InFlight> inFlight, SeriesWriter out) {
        record Place(long device, String family) {}
        Map<Place, Double> oldest = new HashMap<>();
        // With the card's clock an op is seen only after it ends, so a 0 would wrongly say that none is in flight.
        if (counts.clock() == Clock.HOST) {
            counts.tallies().forEach((deviceKey, tally) -> {
                if (tally.allOps() > 0) {
                    oldest.put(new Place(deviceKey.device(), deviceKey.key().family()), 0.0);
                }
            });
        }
        for (LiveWork.InFlight open : inFlight) {
            if (open.workload().equals(counts.name())) {
                oldest.merge(
                        new Place(
                                open.deviceKey().device(),
                                open.deviceKey().key().family()),
                        open.ageSeconds(),
                        Math::max);
            }
        }
        oldest.forEach((place, age) -> out.with("device", place.device)
                .with("family", place.family)
                .gauge("inflight_oldest_seconds", age, "Age of the oldest descriptor that has not ended, or 0."));
    }

    /** A workload's counters outlive its processes. These series distinguish one that has ended from one that is stalled. */
    static void addLive(String workload, LiveWork live, SeriesWriter out) {
        out.gauge(
                "step_inflight_seconds",
                live.stepSeconds(workload),
                "Age of the oldest marked step that has not ended, or of a pause in which requests wait, or 0.");
        String help =
                "Running processes that have used the workload's name, by whether they have made a step under it.";
        for (boolean stepped : List.of(false, true)) {
            long count = live.running().stream()
                    .filter(each -> each.workload().equals(workload) && each.stepped() == stepped)
                    .count();
            out.with("stepped", stepped).gauge("workload_processes", (double) count, help);
        }
    }

    /** Every series that belongs to one row. */
    static List<Series> of(String workload, Row row, Optional<ReplayCause> cause) {
        List<Series> series = new ArrayList<>();
        Key key = row.key();
        SeriesWriter out = new SeriesWriter(
                series::add, ROW, List.of(workload, key.family(), key.function(), key.tilesText()), Metric.Since.ROWS);
        out.counter("descriptors_total", row.total().ops(), "Clean, unbatched descriptors.");
        out.counter("descriptor_seconds_total", row.total().time().seconds(), "Time in clean, unbatched descriptors.");
        if (row.total().untimedOps() > 0) {
            out.counter(
                    "untimed_descriptors_total",
                    row.total().untimedOps(),
                    "Descriptors that ran without being timed. Absent while zero.");
        }
        for (RareCounter counter : RARE) {
            double value = counter.value.applyAsDouble(row.total());
            if (value > 0) {
                out.counter(counter.name, value, counter.help + ". Absent while zero.");
            }
        }
        for (long depth : row.batches().keySet()) {
            Tally tally = row.atDepth(depth);
            SeriesWriter batch = out.with("depth", depth);
            batch.counter("batched_brackets_total", tally.ops(), "Clean brackets that held several copies.");
            batch.counter(
                    "batched_seconds_total",
                    tally.time().seconds(),
                    "Time in clean brackets that held several copies.");
        }
        String help = "Replays by the family/function that last ended on the same chip.";
        for (ReplayCause.Predecessor after : cause.map(ReplayCause::after).orElse(List.of())) {
            out.with("after", after.name()).counter("replays_after_total", after.replays(), help);
        }
        return series;
    }
}
