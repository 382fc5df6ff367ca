package io.ttcensus.agent.export;

import io.ttcensus.agent.io.Release;
import io.ttcensus.agent.source.ledger.CounterStarts;
import io.ttcensus.agent.source.ledger.LiveWork;
import io.ttcensus.agent.source.ledger.Shortfall;
import io.ttcensus.agent.source.ledger.Snapshot;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.census.answers.AnswerCache;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Totals;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The series of one snapshot that fit under the cap. */
public record SnapshotSeries(List<Series> series, List<Distribution> distributions, CounterStarts.Shown starts) {
    /** The maximum number of series of a workload that has been shrunk to its totals. */
    public static final int OF_TOTALS = 5;

    /** A workload's number of series when none is omitted, not counting those of its recent window. */
    public static int countOf(Workload workload) {
        return WorkloadSeries.of(Answers.of(workload), Optional.empty(), Optional.empty(), LiveWork.NONE)
                .size();
    }

    /**
     * The agent's own series are always there. Then come the live workloads' totals, the rest of each decode together with the
     * cards, the rest of prefills and other ops, and what has ended, the newest first.
     *
     * @param own additional series about the agent itself
     * @param cards the cards' series. Any that are omitted count under the empty workload name.
     */
    public static SnapshotSeries of(
            Snapshot snapshot, AnswerCache cache, List<Series> own, List<Series> cards, int maxSeries) {
        Census census = snapshot.census();
        Snapshot.Ended ended = snapshot.ended().get();
        Map<String, Workload> whole = byName(census.workloads());
        Census window = snapshot.recentOf().apply(census);
        Map<String, Workload> recent = byName(window.workloads());
        Function<Workload, Answers> answers = cache.ofTotals(census);
        Function<Workload, Answers> recentAnswers = cache.ofRecent(window);
        Map<String, Workload> earlier = byName(ended.shrunk());
        Function<Workload, WorkloadSeries> seriesOf = workload -> WorkloadSeries.of(
                answers.apply(workload),
                Optional.ofNullable(recent.get(workload.name())).map(recentAnswers),
                Optional.ofNullable(earlier.get(workload.name())),
                snapshot.live());

        List<Workload> shrunk = ended.shrunk().stream()
                .filter(totals -> !whole.containsKey(totals.name()))
                .toList();
        List<Workload> idle = ended.whole().stream()
                .map(whole::remove)
                .filter(Objects::nonNull)
                .toList();
        List<Series> always = new ArrayList<>(own);
        addOwn(snapshot, Map.of("rows", idle.size(), "totals", shrunk.size(), "nothing", ended.forgotten()), always);
        SeriesBudget budget = new SeriesBudget(maxSeries - always.size() - 1);
        snapshot.unread()
                .forEach((name, count) -> budget.take(SeriesWriter.collect(
                        name,
                        out -> out.gauge(
                                "workload_unread_processes",
                                count,
                                "Running processes that the heap has no space to read. Absent while zero."))));
        long omitted = takeLive(List.copyOf(whole.values()), cards, seriesOf, budget);

        omitted += takeEnded(idle, shrunk, earlier, seriesOf, budget);

        SeriesWriter.to(always::add)
                .gauge("workloads_omitted", (double) omitted, "Workloads for which --max-series leaves no series.");
        always.addAll(budget.series);
        return new SnapshotSeries(always, budget.distributions, snapshot.starts());
    }

    /** When a counter began, unless it begins anew with each start of the agent. */
    public Optional<Instant> startOf(Series one) {
        return switch (one.metric().since()) {
            case AGENT -> Optional.empty();
            case BOOT -> Optional.of(starts.host());
            case TOTALS -> Optional.of(starts.of(one.labelValues().getFirst()).totals());
            case ROWS -> Optional.of(starts.of(one.labelValues().getFirst()).rows());
        };
    }

    /** Returns the number of workloads that got no series. */
    private static long takeEnded(
            List<Workload> idle,
            List<Workload> shrunk,
            Map<String, Workload> earlier,
            Function<Workload, WorkloadSeries> seriesOf,
            SeriesBudget budget) {
        int maxReserved = Math.max(0, budget.left / 2);
        List<List<Series>> asTotals = new ArrayList<>();
        for (int i = 0; i < idle.size(); i++) {
            WorkloadSeries one = seriesOf.apply(idle.get(i));
            // Reserve series only for other workloads' totals.
            int forOthers = Math.min(
                    maxReserved, (OF_TOTALS + 1) * (asTotals.size() + idle.size() - i - 1) + OF_TOTALS * shrunk.size());
            if (budget.takeHead(one, forOthers)) {
                budget.takeParts(List.of(one), forOthers);
            } else {
                asTotals.add(SeriesBudget.inPlaceOf(
                        one,
                        CountSeries.ofShrunk(Totals.since(Optional.ofNullable(earlier.get(one.name())), idle.get(i)))));
            }
        }
        return asTotals.stream().filter(totals -> !budget.take(totals)).count()
                + shrunk.stream()
                        .filter(totals -> budget.left <= 0 || !budget.take(CountSeries.ofShrunk(totals)))
                        .count();
    }

    /** Returns the number of workloads that got no series. */
    private static long takeLive(
            List<Workload> live, List<Series> cards, Function<Workload, WorkloadSeries> seriesOf, SeriesBudget budget) {
        List<WorkloadSeries> decodes = new ArrayList<>();
        List<WorkloadSeries> others = new ArrayList<>();
        live.stream()
                .sorted(Comparator.comparing(workload -> workload.id().role() != WorkloadId.Role.DECODE))
                .forEach(workload -> {
                    WorkloadSeries one = seriesOf.apply(workload);
                    if (budget.takeHead(one, 0)) {
                        (workload.id().role() == WorkloadId.Role.DECODE ? decodes : others).add(one);
                    }
                });
        long omitted = (long) live.size() - decodes.size() - others.size();
        WorkloadSeries ofCards = new WorkloadSeries(
                "",
                List.of(),
                cards.stream().map(one -> WorkloadSeries.Part.of(List.of(one))).toList());
        if (cards.size() + decodes.stream().mapToLong(WorkloadSeries::size).sum() <= budget.left) {
            budget.take(cards);
        } else if (!cards.isEmpty() && budget.takeHead(ofCards, 0)) {
            decodes.add(ofCards);
        }
        budget.takeParts(decodes, 0);
        budget.takeParts(others, 0);
        return omitted;
    }

    private static void addOwn(Snapshot snapshot, Map<String, Number> ended, List<Series> series) {
        SeriesWriter out = SeriesWriter.to(series::add).since(Metric.Since.BOOT);
        out.with("version", Release.version())
                .with("java_version", Runtime.version())
                .gauge("build_info", 1, "This release of the agent.");
        out.gauge("segments_live", snapshot.liveSegments(), "Running processes whose probe is being read.");
        out.gauge(
                "segments_waiting",
                snapshot.waitingSegments(),
                "Segments that are not being read because the heap has no space for them.");
        Shortfall shortfall = snapshot.shortfall();
        out.counter("segments_pruned_total", shortfall.pruned(), "Ended segments that a probe removed to free space.");
        out.counter(
                "timelines_pruned_total",
                shortfall.timelines(),
                "Ended segments whose timelines a probe removed to free space.");
        out.counter(
                "segments_lost_total", shortfall.lost(), "Segments that vanished before the agent had read their end.");
        String help = "Files in the segment folder that could not be read.";
        for (BadSegmentException.Reason reason : BadSegmentException.Reason.values()) {
            out.with("reason", reason.label())
                    .counter("segments_skipped_total", snapshot.skipped().getOrDefault(reason, 0L), help);
        }
        ended.forEach((kept, count) -> out.with("kept", kept)
                .gauge(
                        "ended_workloads",
                        count.doubleValue(),
                        "Workloads without a process, by what is kept of them."));
        snapshot.statuses().forEach(status -> series.addAll(CollectorSeries.of(status)));
    }

    private static Map<String, Workload> byName(List<Workload> workloads) {
        return workloads.stream()
                .collect(Collectors.toMap(
                        Workload::name, workload -> workload, (first, _) -> first, LinkedHashMap::new));
    }
}
