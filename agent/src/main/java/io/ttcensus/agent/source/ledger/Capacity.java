package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import java.util.function.ToIntFunction;

/**
 * The ledger's limits. Ended workloads are reduced to their totals when they have more than {@code mostSeries}.
 *
 * @param seriesOf how many series a workload has
 * @param seriesOfTotals how many series a workload has once it is reduced to totals
 * @param segmentBytes how many bytes of segments the heap can hold at once
 * @param endedChipRows how many per-chip rows of ended processes the heap can hold
 */
public record Capacity(
        int mostSeries, ToIntFunction<Workload> seriesOf, int seriesOfTotals, long segmentBytes, long endedChipRows) {
    /** A mesh has about this many per-chip rows for each series. */
    private static final int CHIP_ROWS_PER_SERIES = 16;

    /** More than one process can create, so that the last job stays whole under any cap. */
    private static final int MIN_ENDED_CHIP_ROWS = 250_000;

    /** About four times the measured size. */
    private static final int HEAP_PER_ENDED_CHIP_ROW = 2048;

    /** The heap that a segment takes while it is read, kept and served, for each of its bytes. */
    private static final int HEAP_PER_SEGMENT_BYTE = 5;

    /** The rest is for ended workloads, the recent window and the meters. */
    private static final double SEGMENTS_SHARE_OF_HEAP = 0.7;

    /** For each series of an ended workload: its counts, its meter, its part of a scrape, and as much again for what is live. */
    private static final int HEAP_PER_ENDED_SERIES = 4096;

    /** A heap that could not hold {@code mostSeries} of ended workloads gets a lower limit. */
    public static Capacity in(long heapBytes, int mostSeries, ToIntFunction<Workload> seriesOf, int seriesOfTotals) {
        return new Capacity(
                (int) Math.min(mostSeries, heapBytes / HEAP_PER_ENDED_SERIES),
                seriesOf,
                seriesOfTotals,
                (long) (SEGMENTS_SHARE_OF_HEAP * (double) heapBytes / HEAP_PER_SEGMENT_BYTE),
                Math.min(
                        heapBytes / HEAP_PER_ENDED_CHIP_ROW,
                        Math.max(MIN_ENDED_CHIP_ROWS, (long) CHIP_ROWS_PER_SERIES * mostSeries)));
    }

    long takenBy(Census census) {
        return census.workloads().stream().mapToLong(seriesOf::applyAsInt).sum();
    }

    /** Totals get at most half of the series. */
    long seriesLeftAfter(int shrunk) {
        return mostSeries - Math.min(mostSeries / 2, (long) shrunk * seriesOfTotals);
    }

    static long chipRowsOf(Census census) {
        return census.workloads().stream()
                .mapToLong(workload ->
                        (long) workload.tallies().size() + workload.variants().size())
                .sum();
    }
}
