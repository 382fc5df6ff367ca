package io.ttcensus.agent.export;

import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.time.Elapsed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Caps the series that belong to single rows. A row is exported whole or not at all, the costliest first. */
final class RowBudget {
    private final List<Offer> offers = new ArrayList<>();

    private record Offer(String workload, Elapsed cost, List<Series> series) {}

    void offer(String workload, Row row, List<Series> series) {
        offers.add(new Offer(workload, row.total().wholeTime().plus(row.batchedTime()), series));
    }

    /** Exports as many as fit, and for each workload how much is left out. */
    void spend(int mostSeries, List<String> workloads, Consumer<Series> out) {
        offers.sort((one, other) -> other.cost().compareTo(one.cost()));
        int kept = 0;
        for (long left = mostSeries;
                kept < offers.size() && offers.get(kept).series().size() <= left;
                kept++) {
            offers.get(kept).series().forEach(out);
            left -= offers.get(kept).series().size();
        }
        Map<String, List<Offer>> omitted = byWorkload(offers.subList(kept, offers.size()));
        Map<String, List<Offer>> all = omitted.isEmpty() ? Map.of() : byWorkload(offers);
        for (String workload : workloads) {
            List<Offer> left = omitted.getOrDefault(workload, List.of());
            SeriesWriter each = SeriesWriter.to(out).with("workload", workload);
            int series = left.stream().mapToInt(offer -> offer.series().size()).sum();
            double share = seconds(left) == 0 ? 0 : seconds(left) / seconds(all.getOrDefault(workload, List.of()));
            each.gauge("series_omitted", series, "Series of rows that --max-series leaves out.");
            each.gauge("omitted_time_ratio", share, "The share of descriptor time in the rows that are left out.");
        }
    }

    private static Map<String, List<Offer>> byWorkload(List<Offer> offers) {
        return offers.stream().collect(Collectors.groupingBy(Offer::workload));
    }

    private static double seconds(List<Offer> offers) {
        return offers.stream()
                .map(Offer::cost)
                .reduce(Elapsed.ZERO, Elapsed::plus)
                .seconds();
    }
}
