package io.ttcensus.census.steps;

import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Finds what made a profile's step slow. The probe's {@code culprit.c} does the same, and one table of cases tests both. */
public final class CulpritSearch {
    private final Map<DeviceKey, Long> extras = new LinkedHashMap<>();
    private final Map<Long, Long> working = new TreeMap<>();
    private final Map<Long, Long> waiting = new TreeMap<>();

    private CulpritSearch(Map<DeviceKey, Long> nanos, Map<DeviceKey, Long> usual) {
        nanos.forEach((deviceKey, taken) -> {
            long extra = taken - usual.getOrDefault(deviceKey, 0L);
            extras.put(deviceKey, extra);
            (isCollective(deviceKey) ? waiting : working).merge(deviceKey.device(), extra, Long::sum);
        });
    }

    /** {@code nanos} is each row's time on each chip in the slow step, which took {@code extraNanos} too long. */
    public static Culprit of(Map<DeviceKey, Long> nanos, Map<DeviceKey, Long> usual, long extraNanos) {
        return new CulpritSearch(nanos, usual).find(extraNanos);
    }

    private Culprit find(long extraNanos) {
        Map<Long, Long> chips = new HashMap<>(working);
        waiting.forEach((device, extra) -> chips.merge(device, extra, Long::sum));
        long inOps = chips.values().stream().reduce(0L, Math::max);
        Optional<Culprit> worst = worst(_ -> true);
        if (2 * inOps < extraNanos && 2 * nanosOf(worst) < extraNanos) {
            return new Culprit(
                    extras.isEmpty() ? Culprit.Kind.UNTIMED : Culprit.Kind.OUTSIDE,
                    Optional.empty(),
                    Optional.empty(),
                    Elapsed.ofNanos(extraNanos - inOps));
        }
        Optional<Culprit> work = worst(deviceKey -> !isCollective(deviceKey));
        Optional<Culprit> wait = worst(CulpritSearch::isCollective);
        return (2 * nanosOf(work) >= nanosOf(wait)
                        ? work.or(() -> worst)
                        : awaited().or(() -> wait))
                .orElseThrow();
    }

    /** The chip that waited least, if half of the chips or more waited at least twice as long. */
    private Optional<Culprit> awaited() {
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
                ? worst(deviceKey -> deviceKey.device() == device && !isCollective(deviceKey))
                : Optional.of(new Culprit(
                        Culprit.Kind.LATE_CHIP, Optional.empty(), Optional.of(device), Elapsed.ofNanos(waited)));
    }

    private Optional<Culprit> worst(Predicate<DeviceKey> among) {
        return extras.entrySet().stream()
                .filter(each -> each.getValue() > 0 && among.test(each.getKey()))
                .max(Map.Entry.comparingByValue())
                .map(each -> new Culprit(
                        Culprit.Kind.OP,
                        Optional.of(each.getKey().key()),
                        Optional.of(each.getKey().device()),
                        Elapsed.ofNanos(each.getValue())));
    }

    private static long nanosOf(Optional<Culprit> row) {
        return row.map(known -> known.extra().ceilNanos()).orElse(0L);
    }

    private static boolean isCollective(DeviceKey deviceKey) {
        return OpKind.of(deviceKey.key().family()) == OpKind.COLLECTIVE;
    }
}
