package io.ttcensus.bindings.uprobe;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Merges the records of all ring buffers into events in time order, and leaves out periods in which any were dropped.
 */
final class Timeline {
    private static final int RECORD_LOST = 2;
    private static final int RECORD_EXIT = 4;
    private static final int RECORD_FORK = 7;
    private static final int RECORD_SAMPLE = 9;

    private final Tracepoints tracepoints;
    private final boolean counted;
    private final List<Event> waiting = new ArrayList<>();

    /** For each thread, CPU and tracepoint, the one perf event whose samples are used. Others are duplicates. */
    private final Map<Integer, Map<Source, Long>> chosenEvents = new HashMap<>();

    private final long sinceNanos;
    private long horizonNanos;
    private long latestInRingNanos;
    private long gapEndNanos = Long.MIN_VALUE;
    private boolean inGap;
    private long accounted;
    private long countedEarly;

    private record Source(int cpu, int tracepoint) {}

    /** Hits before {@code sinceNanos} are ignored, since some probes were not yet in place. */
    Timeline(Tracepoints tracepoints, boolean counted, long sinceNanos) {
        this.tracepoints = tracepoints;
        this.counted = counted;
        this.sinceNanos = sinceNanos;
        this.horizonNanos = sinceNanos;
    }

    /**
     * Passes on the events before {@code untilNanos}, which must be in the past. A thread commits each record before it
     * timestamps the next, so no earlier event of that thread can still arrive.
     */
    void advance(List<Ring> rings, long untilNanos, Consumer<Event> consumer) {
        for (Ring ring : rings) {
            latestInRingNanos = horizonNanos;
            if (ring.read(bytes -> take(ring.cpu, bytes))) {
                waiting.add(new Event.Gap(latestInRingNanos));
                gapEndNanos = System.nanoTime();
                // The kernel's count may come much later, so report one lost event now.
                waiting.add(new Event.Lost(latestInRingNanos, 1));
                countedEarly++;
                accounted++;
            }
        }
        horizonNanos = untilNanos;
        waiting.sort(Comparator.comparingLong(Event::nanos));
        int due = 0;
        long discarded = 0;
        for (; due < waiting.size() && waiting.get(due).nanos() < untilNanos; due++) {
            Event event = waiting.get(due);
            inGap = event instanceof Event.Gap || (inGap && event.nanos() <= gapEndNanos);
            if (event instanceof Event.ThreadEnded ended) {
                chosenEvents.remove(ended.thread());
            }
            if (!inGap || event instanceof Event.Gap || event instanceof Event.Lost) {
                consumer.accept(event);
            } else if (event instanceof Event.Hit) {
                discarded++;
            }
        }
        waiting.subList(0, due).clear();
        if (discarded > 0) {
            consumer.accept(new Event.Lost(untilNanos, discarded));
        }
    }

    boolean hadGap() {
        return gapEndNanos != Long.MIN_VALUE;
    }

    /** The samples that were read, and those reported as dropped. */
    long accounted() {
        return accounted;
    }

    private void take(int cpu, ByteBuffer record) {
        int type = record.getInt();
        record.position(Long.BYTES);
        switch (type) {
            case RECORD_SAMPLE -> takeSample(cpu, record);
            case RECORD_FORK, RECORD_EXIT -> {
                // u32 pid, parent's pid, thread, parent's thread; u64 time
                int thread = record.getInt(2 * Long.BYTES);
                long nanos = record.getLong(3 * Long.BYTES);
                waiting.add(
                        type == RECORD_FORK
                                ? new Event.ThreadStarted(nanos, thread)
                                : new Event.ThreadEnded(nanos, thread));
            }
            case RECORD_LOST -> {
                // u64 event, count
                long count = record.getLong(2 * Long.BYTES);
                long known = Math.min(count, countedEarly);
                countedEarly -= known;
                accounted += count - known;
                waiting.add(new Event.Lost(latestInRingNanos, count - known));
            }
            default -> {}
        }
    }

    /** u32 pid, thread; u64 time, event, [count]; u32 size; the tracepoint's record. */
    private void takeSample(int cpu, ByteBuffer record) {
        int thread = (int) (record.getLong() >>> Integer.SIZE);
        long nanos = record.getLong();
        long event = record.getLong();
        record.position(record.position() + (counted ? Long.BYTES : 0) + Integer.BYTES);
        ByteBuffer raw = record.slice().order(ByteOrder.LITTLE_ENDIAN);
        accounted++;
        latestInRingNanos = Math.max(latestInRingNanos, nanos);
        if (nanos < sinceNanos) {
            return;
        }
        // A thread that started while probes were being opened may have both inherited an event and been given its own.
        Long first = chosenEvents
                .computeIfAbsent(thread, _ -> new HashMap<>())
                .putIfAbsent(new Source(cpu, Tracepoints.idOf(raw)), event);
        if (first == null || first == event) {
            waiting.add(tracepoints.decode(nanos, thread, raw));
        }
    }
}
