package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.Workload;
import java.util.function.ToIntFunction;

/**
 * The ledger's limits. Bytes are estimates of {@link HeapSize}.
 *
 * @param seriesOf how many series a workload has
 * @param seriesOfTotals how many series a workload has once it is reduced to totals
 * @param segmentBytes for the segments that are read at once
 * @param endedBytes for what the live view shows of ended processes
 */
public record Capacity(
        int mostSeries, ToIntFunction<Workload> seriesOf, int seriesOfTotals, long segmentBytes, long endedBytes) {
    private static final double SEGMENTS_SHARE_OF_HEAP = 0.7;
    private static final double ENDED_SHARE_OF_HEAP = 0.2;

    /** For each series: its meter, its part of a scrape, and room for the counts behind it. */
    private static final int HEAP_PER_SERIES = 4096;

    /** On a large heap, more than this would only slow the agent's start. It holds the largest job under any cap. */
    private static final long USEFUL_ENDED_BYTES = 256 << 20;

    private static final int MIN_TOTALS = 1000;

    /** A heap that could not hold {@code mostSeries} gets a lower limit. */
    public static Capacity in(long heapBytes, int mostSeries, ToIntFunction<Workload> seriesOf, int seriesOfTotals) {
        return new Capacity(
                (int) Math.min(mostSeries, heapBytes / HEAP_PER_SERIES),
                seriesOf,
                seriesOfTotals,
                (long) (SEGMENTS_SHARE_OF_HEAP * (double) heapBytes),
                Math.min(
                        (long) (ENDED_SHARE_OF_HEAP * (double) heapBytes),
                        Math.max(USEFUL_ENDED_BYTES, 2L * HEAP_PER_SERIES * mostSeries)));
    }

    /** Totals get at most half of the series. */
    long seriesLeftAfter(int shrunk) {
        return mostSeries - Math.min(mostSeries / 2, (long) shrunk * seriesOfTotals);
    }

    /** As many as that half shows. Under a low cap, the JSON report lists more. */
    int mostTotals() {
        return Math.max(MIN_TOTALS, mostSeries / 2 / seriesOfTotals);
    }
}
