package io.ttcensus.agent.export;

import io.ttcensus.agent.source.ledger.Snapshot;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.census.analysis.Answers;
import io.ttcensus.census.analysis.ReplayCause;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Histogram;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Every series of one snapshot. */
public record SnapshotSeries(List<Series> series, List<Distribution> distributions) {
    /** {@code mostRowSeries} caps the series of single rows. Those of families and workloads are always there. */
    public static SnapshotSeries of(Snapshot snapshot, int mostRowSeries) {
        RowBudget rows = new RowBudget();
        List<Series> series = new ArrayList<>();
        SeriesWriter out = SeriesWriter.to(series::add);
        List<Distribution> distributions = new ArrayList<>();
        for (Workload workload : snapshot.census().workloads()) {
            CountSeries counts = new CountSeries(workload.name(), series::add);
            counts.addTotals(workload);
            counts.addInFlight(workload, snapshot.inFlight());
            counts.addStepInFlight(workload, snapshot.stepsInFlight());
            counts.addProcesses(workload.name(), snapshot.running());
            Answers answers = Answers.of(workload);
            Map<Key, ReplayCause> causes =
                    answers.replayCauses().stream().collect(Collectors.toMap(ReplayCause::key, cause -> cause));
            answers.counted()
                    .rows()
                    .forEach(row -> rows.offer(
                            workload.name(),
                            row,
                            CountSeries.of(workload.name(), row, Optional.ofNullable(causes.get(row.key())))));
            AnswerSeries.add(answers, out.with("workload", workload.name()).with("window", "all"));
            CauseSeries.addLoads(answers.counted(), out.with("workload", workload.name()));
            for (Family family : answers.counted().families()) {
                counts.add(family);
                RegressionSeries.add(workload.name(), family, series::add);
                Histogram durations = workload.durations().getOrDefault(family.name(), Histogram.EMPTY);
                distributions.add(new Distribution(
                        workload.name(),
                        family.name(),
                        durations,
                        family.total().time().seconds()));
            }
        }
        for (Workload recent : snapshot.recent().get().workloads()) {
            AnswerSeries.add(
                    Answers.of(recent), out.with("workload", recent.name()).with("window", "recent"));
        }
        rows.spend(
                mostRowSeries,
                snapshot.census().workloads().stream().map(Workload::name).toList(),
                series::add);
        out.gauge("segments_live", snapshot.liveSegments(), "Running processes whose probe is being read.");
        out.counter("segments_pruned_total", snapshot.pruned(), "Ended segments that a probe removed to make room.");
        String help = "Files in the segment folder that could not be read.";
        for (BadSegmentException.Reason reason : BadSegmentException.Reason.values()) {
            out.with("reason", reason.label())
                    .counter("segments_skipped_total", snapshot.skipped().getOrDefault(reason, 0L), help);
        }
        snapshot.statuses().forEach(status -> series.addAll(CollectorSeries.of(status)));
        return new SnapshotSeries(List.copyOf(series), List.copyOf(distributions));
    }

    public SnapshotSeries plus(List<Series> more) {
        List<Series> both = new ArrayList<>(series);
        both.addAll(more);
        return new SnapshotSeries(Collections.unmodifiableList(both), distributions);
    }
}
