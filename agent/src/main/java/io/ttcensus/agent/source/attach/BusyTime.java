package io.ttcensus.agent.source.attach;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;

/** The time of one step during which any thread had a descriptor in progress. */
final class BusyTime {
    /** Bounds the memory that a step takes if its token never comes. */
    private static final int MAX_INTERVALS = 1 << 18;

    private final List<Interval> intervals = new ArrayList<>();

    private record Interval(long startNanos, long endNanos) {}

    void add(long startNanos, long endNanos) {
        if (intervals.size() < MAX_INTERVALS) {
            intervals.add(new Interval(startNanos, endNanos));
        }
    }

    /** Empty if the step had too many descriptors. */
    OptionalLong nanosBetween(long sinceNanos, long untilNanos) {
        intervals.sort(Comparator.comparingLong(Interval::startNanos));
        long busy = 0;
        long counted = sinceNanos;
        for (Interval each : intervals) {
            long end = Math.min(each.endNanos, untilNanos);
            busy += Math.max(0, end - Math.max(counted, each.startNanos));
            counted = Math.max(counted, end);
        }
        return intervals.size() < MAX_INTERVALS ? OptionalLong.of(busy) : OptionalLong.empty();
    }

    void clear() {
        intervals.clear();
    }
}
