package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import java.util.function.ToIntFunction;

/**
 * What the ledger may take up. Ended workloads shrink to their totals when they have more than {@code mostSeries}.
 *
 * @param seriesOf how many series a workload has
 * @param seriesOfTotals how many one has that has shrunk
 * @param segmentBytes how much of segments the heap can take at once
 * @param endedCells how many cells of ended processes it can take
 */
public record Room(
        int mostSeries, ToIntFunction<Workload> seriesOf, int seriesOfTotals, long segmentBytes, long endedCells) {
    /** A mesh has about this many cells for each series. */
    private static final int CELLS_PER_SERIES = 16;

    /** More than one process can make, so that under any cap the last job can be looked at. */
    private static final int LEAST_ENDED_CELLS = 250_000;

    /** About four times what it takes. */
    private static final int HEAP_PER_ENDED_CELL = 2048;

    /** The heap that a segment takes while it is read, kept and served, for each of its bytes. */
    private static final int HEAP_PER_SEGMENT_BYTE = 5;

    /** The rest is for ended workloads, the recent window and the meters. */
    private static final double SEGMENTS_SHARE_OF_HEAP = 0.7;

    /** For each series of an ended workload: its counts, its meter, its part of a scrape, and as much again for what is live. */
    private static final int HEAP_PER_ENDED_SERIES = 4096;

    /** A heap that could not hold {@code mostSeries} of ended workloads gets room for fewer. */
    public static Room in(long heapBytes, int mostSeries, ToIntFunction<Workload> seriesOf, int seriesOfTotals) {
        return new Room(
                (int) Math.min(mostSeries, heapBytes / HEAP_PER_ENDED_SERIES),
                seriesOf,
                seriesOfTotals,
                (long) (SEGMENTS_SHARE_OF_HEAP * (double) heapBytes / HEAP_PER_SEGMENT_BYTE),
                Math.min(
                        heapBytes / HEAP_PER_ENDED_CELL,
                        Math.max(LEAST_ENDED_CELLS, (long) CELLS_PER_SERIES * mostSeries)));
    }

    long takenBy(Census census) {
        return census.workloads().stream().mapToLong(seriesOf::applyAsInt).sum();
    }

    /** Totals get at most half of the series. */
    long leftBeside(int shrunk) {
        return mostSeries - Math.min(mostSeries / 2, (long) shrunk * seriesOfTotals);
    }

    static long cellsOf(Census census) {
        return census.workloads().stream()
                .mapToLong(workload ->
                        (long) workload.tallies().size() + workload.variants().size())
                .sum();
    }
}
