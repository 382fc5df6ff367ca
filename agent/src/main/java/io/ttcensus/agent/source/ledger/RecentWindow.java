package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.PackedCounts;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What was counted lately, kept in slices so that memory follows rows and not time.
 *
 * <p>Rows are subtracted once a slice and not at each poll, and a scrape adds the open slice to a running sum. That sum's
 * squares are doubles and drift, so no deviation may be taken from it.
 */
final class RecentWindow {
    private static final int SLICES = 30;

    private final long windowNanos;
    private final Map<String, Stretch> open = new HashMap<>();
    private final NavigableMap<Long, PackedCounts> closed = new TreeMap<>();
    private Census closedSum = Census.EMPTY;

    /** What one segment counted in one slice. */
    private record Stretch(long slice, Census from, Census to) {
        Census counts() {
            return to.since(from);
        }
    }

    RecentWindow(Duration window) {
        windowNanos = window.toNanos();
    }

    /** Adds what a segment counted between two reads, all of it at {@code sinceNanos} or later. */
    void add(String segment, Census from, Census to, long sinceNanos) {
        Stretch next = new Stretch(sliceOf(sinceNanos), from, to);
        Stretch last = open.put(segment, next);
        if (last != null && last.slice() == next.slice() && last.to().equals(from)) {
            open.put(segment, new Stretch(last.slice(), last.from(), to));
        } else if (last != null) {
            close(last);
        }
    }

    /** For a segment that has ended, whose values need not be kept. */
    void finish(String segment) {
        Stretch last = open.remove(segment);
        if (last != null) {
            close(last);
        }
    }

    /** The parts of the window as it is now, for any thread. The oldest can begin a thirtieth of the window before it. */
    Supplier<Stream<Census>> parts(long nowNanos) {
        Map.copyOf(open).forEach((segment, stretch) -> {
            if (stretch.slice() < sliceOf(nowNanos)) {
                finish(segment);
            }
        });
        SortedMap<Long, PackedCounts> past = closed.headMap(sliceOf(nowNanos - windowNanos));
        past.values().forEach(slice -> closedSum = closedSum.since(slice.unpack()));
        past.clear();
        Census sum = closedSum;
        List<Stretch> stretches = List.copyOf(open.values());
        return () -> Stream.concat(Stream.of(sum), stretches.stream().map(Stretch::counts));
    }

    void forget(String workload) {
        List.copyOf(open.keySet()).forEach(this::finish);
        closed.replaceAll((_, slice) -> new PackedCounts(slice.unpack().without(Set.of(workload))));
        closedSum = closedSum.without(Set.of(workload));
    }

    private void close(Stretch stretch) {
        Census counts = stretch.counts();
        closed.compute(
                stretch.slice(),
                (_, slice) ->
                        new PackedCounts(slice == null ? counts : slice.unpack().plus(counts)));
        closedSum = closedSum.plus(counts);
    }

    private long sliceOf(long nanos) {
        return Math.floorDiv(nanos, windowNanos / SLICES);
    }
}
