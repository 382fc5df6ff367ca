package io.ttcensus.ledger;

import io.ttcensus.census.Census;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** What was counted lately, kept in slices so that memory follows rows and not time. */
final class RecentWindow {
    private static final int SLICES = 30;

    private final long windowNanos;
    private final NavigableMap<Long, Census> slices = new TreeMap<>();

    RecentWindow(Duration window) {
        windowNanos = window.toNanos();
    }

    /** Adds counts that are known to have been made at {@code sinceNanos} or later. */
    void add(Census counts, long sinceNanos) {
        slices.merge(Math.floorDiv(sinceNanos, windowNanos / SLICES), counts, Census::plus);
    }

    /** The slices that may reach into the window. The oldest can begin a thirtieth of the window before it. */
    List<Census> slices(long nowNanos) {
        slices.headMap(Math.floorDiv(nowNanos - windowNanos, windowNanos / SLICES))
                .clear();
        return List.copyOf(slices.values());
    }

    void forget(String workload) {
        slices.replaceAll((_, slice) -> slice.without(Set.of(workload)));
    }
}
