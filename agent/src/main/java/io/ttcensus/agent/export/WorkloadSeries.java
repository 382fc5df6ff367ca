package io.ttcensus.agent.export;

import static io.ttcensus.agent.export.SeriesWriter.collect;

import io.ttcensus.agent.source.ledger.LiveWork;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.ReplayCause;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Totals;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One workload's series, in parts that are each exported whole or not at all.
 *
 * @param head its totals. If they do not fit, none of its series is exported.
 * @param parts its families, its answers, and then its rows, the costliest first
 */
record WorkloadSeries(String name, List<Series> head, List<Part> parts) {
    /** {@code rowTime} is zero for all but a row. */
    record Part(List<Series> series, List<Distribution> distributions, Elapsed rowTime) {
        static Part of(List<Series> series) {
            return new Part(series, List.of(), Elapsed.ZERO);
        }

        static Part of(List<Series> series, Distribution distribution) {
            return new Part(series, List.of(distribution), Elapsed.ZERO);
        }

        int size() {
            return series.size()
                    + distributions.stream().mapToInt(Distribution::seriesCount).sum();
        }
    }

    /** {@code earlier} holds the workload's totals from when it was last shrunk. */
    static WorkloadSeries of(Answers answers, Optional<Answers> recent, Optional<Workload> earlier, LiveWork live) {
        Workload workload = answers.workload();
        String name = workload.name();
        Workload totals = Totals.since(earlier, workload);
        List<Series> head = collect(name, out -> {
            CountSeries.addTotals(workload, totals, out.since(Metric.Since.TOTALS));
            CountSeries.addLive(name, live, out);
        });

        List<Part> parts = new ArrayList<>();
        parts.add(Part.of(collect(name, out -> HostSeries.addDevices(workload.placement(), out))));
        parts.add(LatencySeries.of(workload, totals.steps(), live));
        parts.add(Part.of(collect(name, out -> CountSeries.addInFlight(workload, live.ops(), out))));
        answers.counted().families().stream()
                .sorted(Comparator.comparing(Family::wholeTime).reversed())
                .forEach(family -> parts.add(partOf(workload, family)));
        parts.add(Part.of(collect(name, out -> CountSeries.addLoads(answers.counted(), out))));
        parts.add(partOf(answers, "all"));
        recent.ifPresent(window -> parts.add(partOf(window, "recent")));
        Map<Key, ReplayCause> causes =
                answers.replayCauses().stream().collect(Collectors.toMap(ReplayCause::key, cause -> cause));
        answers.counted().summary().ranked().stream()
                .map(row -> new Part(
                        CountSeries.of(name, row, Optional.ofNullable(causes.get(row.key()))),
                        List.of(),
                        row.wholeTime()))
                .forEach(parts::add);
        return new WorkloadSeries(name, head, parts);
    }

    /** Includes the two series that report what is omitted. */
    int headSize() {
        return head.size() + 2;
    }

    int size() {
        return headSize() + parts.stream().mapToInt(Part::size).sum();
    }

    private static Part partOf(Workload workload, Family family) {
        List<Series> series = collect(workload.name(), out -> {
            CountSeries.add(family, out);
            RegressionSeries.add(family, out.with("family", family.name()));
        });
        Histogram durations = workload.durations().getOrDefault(family.name(), Histogram.EMPTY);
        return Part.of(
                series,
                new Distribution(
                        "ttcensus_family_duration_seconds",
                        "Durations of clean, unbatched descriptors.",
                        List.of("workload", "family"),
                        List.of(workload.name(), family.name()),
                        Scale.DESCRIPTORS,
                        durations,
                        family.total().time().seconds()));
    }

    private static Part partOf(Answers answers, String window) {
        return Part.of(
                collect(answers.workload().name(), out -> AnswerSeries.add(answers, out.with("window", window))));
    }
}
