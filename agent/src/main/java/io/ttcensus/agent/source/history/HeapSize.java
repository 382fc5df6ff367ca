package io.ttcensus.agent.source.history;

import io.ttcensus.bindings.segment.SegmentOutline;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.Workload;
import java.util.HashSet;
import java.util.Set;

/** Estimates the heap that counts take while they are kept and served. Every limit on memory is in these terms. */
public final class HeapSize {
    /** A family has some fifty series and a fit, and a workload about twice as much. */
    private static final int FAMILY = 8 << 10;

    private static final int WORKLOAD = 2 * FAMILY;
    private static final int CHIP_ROW = 512;
    private static final int TIMELINE_OP = 40;
    private static final int EVENT = 128;

    /** A segment is held as a copy, as counts and as the counts of the last poll. */
    private static final int PER_SEGMENT_BYTE = 5;

    private HeapSize() {}

    public static long of(Census census) {
        return census.workloads().stream().mapToLong(HeapSize::of).sum();
    }

    public static long of(Workload workload) {
        Set<String> families = new HashSet<>();
        workload.tallies()
                .forEach((deviceKey, _) -> families.add(deviceKey.key().family()));
        long events = (long) workload.replays().causes().size()
                + workload.replays().latest().size()
                + workload.settings().familiesSeen().size();
        return WORKLOAD + (long) FAMILY * families.size() + ofChipRows(workload) + EVENT * events + of(workload.log());
    }

    public static long ofChipRows(Workload workload) {
        return (long) CHIP_ROW
                * (workload.tallies().size() + workload.variants().size());
    }

    public static long of(StepLog log) {
        return TIMELINE_OP
                * log.records().stream().mapToLong(step -> step.ops().size()).sum();
    }

    /** Without its timelines. */
    public static long of(SegmentOutline segment) {
        return ofSegmentBytes(segment.recordBytes() - segment.uncleanBytes())
                + segment.uncleanBytes()
                + (long) FAMILY * segment.families()
                + (long) WORKLOAD * segment.workloads().size();
    }

    public static long ofSegmentBytes(long bytes) {
        return PER_SEGMENT_BYTE * bytes;
    }
}
