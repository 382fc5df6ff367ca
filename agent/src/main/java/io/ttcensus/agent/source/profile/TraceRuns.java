package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** The runs of one trace. A run lasts as long as its slowest chip's ops and the gaps between them. */
final class TraceRuns {
    private final Map<Long, Run> runs = new LinkedHashMap<>();
    private long latest = -1;
    private boolean interleaved;

    private static final class Chip {
        long busyNanos;
        long gapNanos;
    }

    private static final class Run {
        final Map<Long, Chip> chips = new TreeMap<>();
        long ops;
        boolean whole = true;

        long longest(ToLongFunction<Chip> nanos) {
            return chips.values().stream().mapToLong(nanos).max().orElse(0);
        }

        OptionalLong nanos() {
            long nanos = longest(chip -> Math.max(chip.busyNanos, chip.busyNanos + chip.gapNanos));
            return whole && nanos / 1e9 <= Limits.MAX_SECONDS ? OptionalLong.of(nanos) : OptionalLong.empty();
        }
    }

    /** Returns whether this op is its chip's first in that run. */
    boolean add(long number, Op op) {
        interleaved |= number != latest && runs.containsKey(number);
        latest = number;
        Run run = runs.computeIfAbsent(number, _ -> new Run());
        run.ops++;
        run.whole &= op.fault().isEmpty();
        boolean first = !run.chips.containsKey(op.cell().device());
        Chip chip = run.chips.computeIfAbsent(op.cell().device(), _ -> new Chip());
        chip.busyNanos += Math.round(op.seconds() * 1e9);
        // The gap before a run's first op is the wait for the host to start it.
        if (!first) {
            run.whole &= op.gapSeconds().isPresent();
            chip.gapNanos += Math.round(op.gapSeconds().orElse(0) * 1e9);
        }
        return first;
    }

    int count() {
        return runs.size();
    }

    long ops() {
        return runs.values().stream().mapToLong(run -> run.ops).sum();
    }

    /** The runs that have another number of ops than most, as when a range or the file's end cuts one. */
    Set<Long> uneven() {
        long usual = runs.values().stream()
                .collect(Collectors.groupingBy(run -> run.ops, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Long, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0L);
        return runs.keySet().stream().filter(number -> opsIn(number) != usual).collect(Collectors.toSet());
    }

    long opsIn(long number) {
        return runs.getOrDefault(number, new Run()).ops;
    }

    /** The run's time for a replay that goes through the file in order. There is none if runs are mixed in the file. */
    OptionalLong nanosInOrder(long number) {
        return interleaved
                ? OptionalLong.empty()
                : runs.getOrDefault(number, new Run()).nanos();
    }

    /** Each run as a step of one token. One with an invalid op or an unknown gap is counted and not timed. */
    Steps steps() {
        long[] buckets = new long[Scale.STEPS.buckets()];
        long timed = 0;
        Elapsed time = Elapsed.ZERO;
        Elapsed busy = Elapsed.ZERO;
        for (Run run : runs.values()) {
            OptionalLong nanos = run.nanos();
            if (nanos.isPresent()) {
                timed++;
                buckets[Scale.STEPS.bucketOf(nanos.getAsLong())]++;
                time = time.plus(Elapsed.ofNanos(nanos.getAsLong()));
                busy = busy.plus(Elapsed.ofNanos(run.longest(chip -> chip.busyNanos)));
            }
        }
        return new Steps(count(), count(), timed, time, time.minus(busy), time, Histogram.of(buckets));
    }
}
