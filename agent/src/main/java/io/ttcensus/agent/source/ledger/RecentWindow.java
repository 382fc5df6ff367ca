package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.PackedCounts;
import io.ttcensus.census.model.Workload;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What was counted lately, kept in slices so that memory follows rows and not time, and by name so that one workload's
 * ending costs the others nothing.
 *
 * <p>Rows are subtracted once a slice and not at each poll, and a scrape adds the open slice to a running sum. That sum's
 * squares are doubles and drift, so no deviation may be taken from it.
 */
final class RecentWindow {
    private static final int SLICES = 30;

    /** When one name's slices hold more per-chip rows than it may, the closest two are merged and expire together. */
    private static final int MAX_CHIP_ROWS = 500_000;

    private static final int BYTES_PER_CHIP_ROW = 96;

    final long windowNanos;
    private final long mostChipRows;
    private final Map<String, Delta> open = new HashMap<>();
    private final Map<String, Slices> closed = new HashMap<>();

    /** When the agent began to watch, and when the oldest of the counts that it found then may have been made. */
    private long watchedSinceNanos = Long.MIN_VALUE;

    private long foundSinceNanos = Long.MAX_VALUE;

    /** What one segment counted in one slice. */
    private record Delta(long slice, Census from, Census to) {
        Census counts() {
            return to.since(from);
        }
    }

    private static final class Slices {
        final NavigableMap<Long, PackedCounts> all = new TreeMap<>();
        Census sum = Census.EMPTY;

        void add(long slice, Census counts, long mostChipRows) {
            addToSlice(slice, counts);
            sum = sum.plus(counts);
            while (all.size() > 2
                    && all.values().stream().mapToLong(PackedCounts::size).sum() > mostChipRows) {
                List<Long> starts = List.copyOf(all.keySet());
                int earlier = IntStream.range(0, starts.size() - 2)
                        .boxed()
                        .min(Comparator.comparingLong(i -> starts.get(i + 2) - starts.get(i)))
                        .orElseThrow();
                addToSlice(
                        starts.get(earlier),
                        Objects.requireNonNull(all.remove(starts.get(earlier + 1)))
                                .unpack());
            }
        }

        /** Returns whether any is left. */
        boolean keepFrom(long slice) {
            SortedMap<Long, PackedCounts> past = all.headMap(slice);
            if (past.size() < all.size()) {
                past.values().forEach(old -> sum = sum.since(old.unpack()));
            }
            past.clear();
            return !all.isEmpty();
        }

        private void addToSlice(long slice, Census counts) {
            all.compute(
                    slice,
                    (_, held) -> new PackedCounts(
                            held == null ? counts : held.unpack().plus(counts)));
        }
    }

    /** The names share {@code mostBytes} equally. */
    RecentWindow(Duration window, long mostBytes) {
        mostChipRows = mostBytes / BYTES_PER_CHIP_ROW;
        windowNanos = window.toNanos();
    }

    /** Adds what a segment counted between two reads, all of it at {@code sinceNanos} or later. */
    void add(String segment, Census from, Census to, long sinceNanos) {
        Delta next = new Delta(sliceOf(sinceNanos), from, to);
        Delta last = open.put(segment, next);
        if (last != null && last.slice() == next.slice() && last.to().equals(from)) {
            open.put(segment, new Delta(last.slice(), last.from(), to));
        } else if (last != null) {
            close(last);
        }
    }

    /** The counts that the agent finds at that time cannot be dated one by one, so they leave the window together. */
    void watchFrom(long nanos) {
        watchedSinceNanos = nanos;
    }

    /** Adds what a segment had counted when the agent began to watch, all of it at {@code sinceNanos} or later. */
    void addFound(String segment, Census counts, long sinceNanos) {
        long sliceBefore = watchedSinceNanos - windowNanos / SLICES;
        foundSinceNanos = Math.min(foundSinceNanos, Math.min(sinceNanos, sliceBefore));
        add(segment, Census.EMPTY, counts, sliceBefore);
    }

    /** For when some counts that belong in the window are not known, as those of a process that ended before a restart. */
    void lackEarlierCounts() {
        foundSinceNanos = Long.MIN_VALUE;
    }

    /** How far back the window is complete, which is less than its length soon after the agent has started. */
    long lengthNanos(long nowNanos) {
        return holdsFound(nowNanos) ? windowNanos : Math.min(windowNanos, nowNanos - watchedSinceNanos);
    }

    private boolean holdsFound(long nowNanos) {
        return foundSinceNanos >= nowNanos - windowNanos;
    }

    /** For a segment that has ended, whose values need not be kept. */
    void finish(String segment) {
        Delta last = open.remove(segment);
        if (last != null) {
            close(last);
        }
    }

    /** The parts of the window as it is now, for any thread. The oldest can begin a thirtieth of the window before it. */
    Supplier<Stream<Census>> parts(long nowNanos) {
        finishThose(delta -> delta.slice() < sliceOf(nowNanos));
        closed.values().removeIf(slices -> !slices.keepFrom(sliceOf(nowNanos - lengthNanos(nowNanos))));
        List<Census> sums = closed.values().stream().map(slices -> slices.sum).toList();
        List<Delta> deltas = List.copyOf(open.values());
        return () -> Stream.concat(sums.stream(), deltas.stream().map(Delta::counts));
    }

    void forget(String workload) {
        finishThose(delta -> delta.to().workload(workload).isPresent());
        closed.remove(workload);
    }

    private void finishThose(Predicate<Delta> isOver) {
        open.values().stream().filter(isOver).forEach(this::close);
        open.values().removeIf(isOver);
    }

    private void close(Delta delta) {
        for (Workload counts : delta.counts().workloads()) {
            closed.computeIfAbsent(counts.name(), _ -> new Slices())
                    .add(delta.slice(), Census.of(counts), Math.min(MAX_CHIP_ROWS, mostChipRows / closed.size()));
        }
    }

    private long sliceOf(long nanos) {
        return Math.floorDiv(nanos, windowNanos / SLICES);
    }
}
