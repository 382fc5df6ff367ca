package io.ttcensus.census.steps;

import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Finds what made a step slow, by comparing its ops with those of a typical step. It serves probes and profiles alike. */
public final class CulpritSearch {
    /** Each per-chip row's time above that in the typical step. */
    private final Map<DeviceKey, Long> extras;

    private final Map<DeviceKey, Long> replayed;

    /** The same extra time by chip: in collectives, where a chip waits for others, and in all other ops. */
    private final Map<Long, Long> waiting = new TreeMap<>();

    private final Map<Long, Long> working = new TreeMap<>();

    /**
     * One step.
     *
     * @param isCut whether it had more ops than {@code ops} holds
     * @param lacksOps whether some of its ops were lost or not timed
     */
    public record Timeline(long nanos, List<StepOps.Op> ops, boolean isCut, boolean lacksOps, long cpuWaitNanos) {
        private List<Long> devices() {
            return ops.stream()
                    .map(op -> op.deviceKey().device())
                    .distinct()
                    .sorted()
                    .toList();
        }

        private Map<DeviceKey, Long> nanosByRow(Predicate<StepOps.Op> wanted) {
            Map<DeviceKey, Long> sums = new LinkedHashMap<>();
            ops.stream()
                    .filter(wanted)
                    .forEach(op -> sums.merge(
                            DeviceKey.unbatched(
                                    op.deviceKey().key(), op.deviceKey().device()),
                            op.nanos(),
                            Long::sum));
            return sums;
        }

        /** The time during which any chip ran an op. */
        private long busyNanos() {
            long busy = 0;
            long end = 0;
            for (StepOps.Op op : ops.stream()
                    .sorted(Comparator.comparingLong(StepOps.Op::startNanos))
                    .toList()) {
                busy += Math.max(0, op.startNanos() + op.nanos() - Math.max(end, op.startNanos()));
                end = Math.max(end, op.startNanos() + op.nanos());
            }
            return busy;
        }
    }

    private CulpritSearch(Timeline slow, Timeline typical) {
        Map<DeviceKey, Long> usual = typical.nanosByRow(_ -> true);
        extras = slow.nanosByRow(_ -> true);
        // The typical step may be another stream's. Its chips then correspond to the slow step's, in order.
        List<Long> own = slow.devices();
        List<Long> others = typical.devices();
        boolean isOtherStream = own.size() == others.size() && Collections.disjoint(own, others);
        extras.replaceAll((row, nanos) -> nanos
                - usual.getOrDefault(
                        isOtherStream ? DeviceKey.unbatched(row.key(), others.get(own.indexOf(row.device()))) : row,
                        0L));
        extras.forEach((row, extra) -> (isCollective(row) ? waiting : working).merge(row.device(), extra, Long::sum));
        replayed = slow.nanosByRow(op -> op.rearms() > 0);
    }

    /** {@code slow} must have taken longer than {@code typical}, which has no ops if none were kept. */
    public static Culprit of(Timeline slow, Timeline typical) {
        long extraNanos = slow.nanos - typical.nanos;
        // A bracket that waits for a CPU looks like a slow op, so this comes first.
        long extraWaitNanos = slow.cpuWaitNanos - typical.cpuWaitNanos;
        if (2 * extraWaitNanos >= extraNanos) {
            return Culprit.inNoOp(Culprit.Kind.CPU_WAIT, Elapsed.ofNanos(Math.min(extraWaitNanos, extraNanos)));
        }
        CulpritSearch search = new CulpritSearch(slow, typical);
        // Sums over a timeline that is cut cannot be compared, but a single row that explains the step still counts.
        boolean isCut = slow.isCut || typical.isCut;
        long inOps = isCut || typical.ops.isEmpty() ? 0 : search.extraInOps(slow.busyNanos() - typical.busyNanos());
        Optional<Culprit> worst = search.worst(_ -> true);
        if (worst.isEmpty() || typical.ops.isEmpty() || (2 * inOps < extraNanos && 2 * nanosOf(worst) < extraNanos)) {
            boolean isUnknown = isCut || slow.lacksOps || slow.ops.isEmpty() || typical.ops.isEmpty();
            return Culprit.inNoOp(
                    isUnknown ? Culprit.Kind.UNTIMED : Culprit.Kind.OUTSIDE, Elapsed.ofNanos(extraNanos - inOps));
        }
        Optional<Culprit> work = search.worst(row -> !isCollective(row));
        Optional<Culprit> wait = search.worst(CulpritSearch::isCollective);
        return (2 * nanosOf(work) >= nanosOf(wait) ? work : search.lateChip().or(() -> wait)).orElseThrow();
    }

    /**
     * Chips that work in parallel delay the step by the most that one of them adds. Chips that take turns delay it by
     * the sum, and then the time in which any chip was busy has grown by as much.
     */
    private long extraInOps(long extraBusyNanos) {
        Map<Long, Long> chips = new HashMap<>(working);
        waiting.forEach((device, extra) -> chips.merge(device, extra, Long::sum));
        long sum = chips.values().stream().reduce(0L, Long::sum);
        return Math.max(chips.values().stream().reduce(0L, Math::max), Math.min(sum, extraBusyNanos));
    }

    /** The chip that waited least, if half of the chips or more waited at least twice as long. */
    private Optional<Culprit> lateChip() {
        long longest = Collections.max(waiting.values());
        Map.Entry<Long, Long> latest = Collections.min(waiting.entrySet(), Map.Entry.comparingByValue());
        long waiters =
                waiting.values().stream().filter(nanos -> 2 * nanos > longest).count();
        if (2 * waiters < waiting.size() || 2 * latest.getValue() > longest) {
            return Optional.empty();
        }
        long device = latest.getKey();
        long waited = longest - latest.getValue();
        return 2 * working.getOrDefault(device, 0L) >= waited
                ? worst(row -> row.device() == device && !isCollective(row))
                : Optional.of(new Culprit(
                        Culprit.Kind.LATE_CHIP, Optional.empty(), Optional.of(device), Elapsed.ofNanos(waited)));
    }

    /** Of equal rows, the first on the lowest chip, so that the order in which chips were recorded does not matter. */
    private Optional<Culprit> worst(Predicate<DeviceKey> among) {
        return extras.entrySet().stream()
                .filter(each -> each.getValue() > 0 && among.test(each.getKey()))
                .max(Map.Entry.<DeviceKey, Long>comparingByValue()
                        .thenComparingLong(each -> -each.getKey().device()))
                .map(each -> new Culprit(
                        2 * replayed.getOrDefault(each.getKey(), 0L) >= each.getValue()
                                ? Culprit.Kind.REPLAY
                                : Culprit.Kind.OP,
                        Optional.of(each.getKey().key()),
                        Optional.of(each.getKey().device()),
                        Elapsed.ofNanos(each.getValue())));
    }

    private static long nanosOf(Optional<Culprit> row) {
        return row.map(known -> known.extra().ceilNanos()).orElse(0L);
    }

    private static boolean isCollective(DeviceKey row) {
        return OpKind.of(row.key().family()) == OpKind.COLLECTIVE;
    }
}
