package io.ttcensus.agent.export;

import io.ttcensus.census.model.time.Elapsed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** Takes series until a cap is reached, and says for each workload what is left out. */
final class SeriesBudget {
    private final List<Series> series = new ArrayList<>();
    private final List<Distribution> distributions = new ArrayList<>();
    private int left;

    /** What one workload has been given so far. */
    private static final class Share {
        final WorkloadSeries offer;
        int nextPart;
        int taken;
        int omitted;
        Elapsed omittedTime = Elapsed.ZERO;

        Share(WorkloadSeries offer) {
            this.offer = offer;
        }
    }

    SeriesBudget(int mostSeries) {
        left = mostSeries;
    }

    int left() {
        return left;
    }

    /** All of them or none. */
    boolean take(List<Series> some) {
        boolean fits = some.size() <= left;
        if (fits) {
            series.addAll(some);
            left -= some.size();
        }
        return fits;
    }

    boolean takeHead(WorkloadSeries workload, int keptFree) {
        boolean fits = workload.headSize() <= left - keptFree;
        if (fits) {
            series.addAll(workload.head());
            left -= workload.headSize();
        }
        return fits;
    }

    /** For workloads whose heads are taken. The one that has least so far goes next, so a large one cannot crowd out a small one. */
    void takeParts(List<WorkloadSeries> workloads, int keptFree) {
        List<Share> shares = workloads.stream().map(Share::new).toList();
        Queue<Share> turns = new PriorityQueue<>(
                Comparator.comparingInt((Share share) -> share.taken).thenComparing(share -> share.offer.name()));
        turns.addAll(shares);
        for (Share share = turns.poll(); share != null; share = turns.poll()) {
            if (share.nextPart < share.offer.parts().size()) {
                take(share, share.offer.parts().get(share.nextPart++), keptFree);
                turns.add(share);
            }
        }
        shares.forEach(this::sayWhatIsOmitted);
    }

    /** {@code few} of a workload's series, and one that counts the others. */
    static List<Series> inPlaceOf(WorkloadSeries workload, List<Series> few) {
        List<Series> all = new ArrayList<>(few);
        sayOmitted(SeriesWriter.to(all::add).with("workload", workload.name()), workload.size() - few.size() - 1);
        return all;
    }

    SnapshotSeries taken() {
        return new SnapshotSeries(series, distributions);
    }

    private void take(Share share, WorkloadSeries.Part part, int keptFree) {
        if (part.size() <= left - keptFree) {
            series.addAll(part.series());
            distributions.addAll(part.distributions());
            left -= part.size();
            share.taken += part.size();
        } else {
            share.omitted += part.size();
            share.omittedTime = share.omittedTime.plus(part.rowTime());
        }
    }

    private static void sayOmitted(SeriesWriter out, int count) {
        out.gauge("series_omitted", count, "Series that --max-series leaves out.");
    }

    private void sayWhatIsOmitted(Share share) {
        Elapsed all =
                share.offer.parts().stream().map(WorkloadSeries.Part::rowTime).reduce(Elapsed.ZERO, Elapsed::plus);
        SeriesWriter out = SeriesWriter.to(series::add).with("workload", share.offer.name());
        sayOmitted(out, share.omitted);
        out.gauge(
                "omitted_time_ratio",
                all.isZero() ? 0 : share.omittedTime.seconds() / all.seconds(),
                "The share of descriptor time in the rows that are left out.");
    }
}
