package io.ttcensus.agent.export;

import io.ttcensus.census.model.time.Elapsed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** Takes series until a cap is reached, and reports for each workload what is left out. */
final class SeriesBudget {
    final List<Series> series = new ArrayList<>();
    final List<Distribution> distributions = new ArrayList<>();
    int left;

    /** What one workload has been given so far. */
    private static final class Allocation {
        final WorkloadSeries workload;
        int nextPart;
        int taken;
        int omitted;
        Elapsed omittedTime = Elapsed.ZERO;

        Allocation(WorkloadSeries workload) {
            this.workload = workload;
        }
    }

    SeriesBudget(int maxSeries) {
        left = maxSeries;
    }

    /** Takes all of them, or none if they do not fit. */
    boolean take(List<Series> some) {
        return take(some, some.size(), 0);
    }

    boolean takeHead(WorkloadSeries workload, int reserved) {
        return take(workload.head(), workload.headSize(), reserved);
    }

    private boolean take(List<Series> some, int size, int reserved) {
        boolean fits = size <= left - reserved;
        if (fits) {
            series.addAll(some);
            left -= size;
        }
        return fits;
    }

    /** Call it after {@link #takeHead}. The workload with the fewest series so far goes next, so a large one cannot crowd out a small one. */
    void takeParts(List<WorkloadSeries> workloads, int reserved) {
        List<Allocation> allocations = workloads.stream().map(Allocation::new).toList();
        Queue<Allocation> turns =
                new PriorityQueue<>(Comparator.comparingInt((Allocation allocation) -> allocation.taken)
                        .thenComparing(allocation -> allocation.workload.name()));
        turns.addAll(allocations);
        for (Allocation allocation = turns.poll(); allocation != null; allocation = turns.poll()) {
            if (allocation.nextPart < allocation.workload.parts().size()) {
                take(allocation, allocation.workload.parts().get(allocation.nextPart++), reserved);
                turns.add(allocation);
            }
        }
        allocations.forEach(this::reportOmitted);
    }

    /** The series {@code few}, plus one that counts the workload's other series as omitted. */
    static List<Series> inPlaceOf(WorkloadSeries workload, List<Series> few) {
        List<Series> all = new ArrayList<>(few);
        addOmittedCount(SeriesWriter.to(all::add).with("workload", workload.name()), workload.size() - few.size() - 1);
        return all;
    }

    private void take(Allocation allocation, WorkloadSeries.Part part, int reserved) {
        if (take(part.series(), part.size(), reserved)) {
            distributions.addAll(part.distributions());

            allocation.taken += part.size();
        } else {
            allocation.omitted += part.size();
            allocation.omittedTime = allocation.omittedTime.plus(part.rowTime());
        }
    }

    private static void addOmittedCount(SeriesWriter out, int count) {
        out.gauge("series_omitted", count, "Series that --max-series leaves out.");
    }

    private void reportOmitted(Allocation allocation) {
        Elapsed all = allocation.workload.parts().stream()
                .map(WorkloadSeries.Part::rowTime)
                .reduce(Elapsed.ZERO, Elapsed::plus);
        SeriesWriter out = SeriesWriter.to(series::add).with("workload", allocation.workload.name());
        addOmittedCount(out, allocation.omitted);
        out.gauge(
                "omitted_time_ratio",
                all.isZero() ? 0 : allocation.omittedTime.seconds() / all.seconds(),
                "The fraction of descriptor time in the rows that are left out.");
    }
}
