package io.ttcensus.agent.source.ledger;

import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.census.model.Census;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Changes the ledger's state by its rules. It touches no file. */
final class LedgerUpdater {
    /** Tombstones outlive their files for a while, in case a file was only moved away and comes back. */
    private static final int SPARE_TOMBSTONES = 256;

    private final Map<String, Census> open;
    private final Set<String> tombstones;
    private final Map<String, Long> idleSinceNanos;
    private final Set<String> refused;
    private final Map<BadSegmentException.Reason, Long> skipped = new EnumMap<>(BadSegmentException.Reason.class);
    private Census folded;
    private long pruned;

    LedgerUpdater(LedgerState state) {
        folded = state.folded();
        open = new LinkedHashMap<>(state.open());
        tombstones = new LinkedHashSet<>(state.tombstones());
        idleSinceNanos = new HashMap<>(state.idleSinceNanos());
        refused = new HashSet<>(state.refused());
        skipped.putAll(state.skipped());
        pruned = state.pruned();
    }

    LedgerState state() {
        return new LedgerState(
                folded,
                new LinkedHashMap<>(open),
                List.copyOf(tombstones),
                Map.copyOf(idleSinceNanos),
                Set.copyOf(refused),
                Map.copyOf(skipped),
                pruned);
    }

    Set<String> openNames() {
        return Set.copyOf(open.keySet());
    }

    boolean isFolded(String name) {
        return tombstones.contains(name);
    }

    Optional<Census> lastValues(String name) {
        return Optional.ofNullable(open.get(name));
    }

    /** The contents must cover the segment's last values. */
    void enter(String name, SegmentContents contents) {
        if (open.put(name, contents.census()) == null) {
            pruned += contents.pruned();
        }
        // Which clock has a name is settled when it is first seen, and not by which process ends first.
        if (contents.census().workloads().stream()
                .anyMatch(workload -> folded.counterpart(workload).isEmpty())) {
            folded = folded.plus(contents.census().blank());
        }
    }

    /** Moves a segment's last values into the sum for good. */
    void fold(String name) {
        Census last = open.remove(name);
        if (last != null) {
            folded = folded.plus(last);
        }
        tombstones.add(name);
    }

    /** Returns whether the file is counted now for the first time. */
    boolean refuse(String name, BadSegmentException.Reason reason) {
        boolean first = refused.add(name);
        if (first) {
            skipped.merge(reason, 1L, Long::sum);
        }
        return first;
    }

    /**
     * Forgets the workloads that have had no process for too long, and returns their names. All clocks of a name go
     * together, or the one that stayed would take over the other's series.
     *
     * @param justRead the names in the segments of this poll, some of which may be folded already
     */
    Set<String> expire(Set<String> justRead, long nowNanos, Duration retain) {
        Set<String> active = new HashSet<>(justRead);
        open.values().forEach(census -> census.workloads().forEach(workload -> active.add(workload.name())));
        folded.workloads().forEach(workload -> idleSinceNanos.putIfAbsent(workload.name(), nowNanos));
        idleSinceNanos.keySet().removeAll(active);
        Set<String> expired = idleSinceNanos.entrySet().stream()
                .filter(idle -> !retain.isZero() && nowNanos - idle.getValue() > retain.toNanos())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        idleSinceNanos.keySet().removeAll(expired);
        folded = expired.isEmpty() ? folded : folded.without(expired);
        return expired;
    }

    void forgetAllBut(Set<String> present) {
        refused.retainAll(present);
        List<String> gone =
                tombstones.stream().filter(name -> !present.contains(name)).toList();
        gone.subList(0, Math.max(0, gone.size() - SPARE_TOMBSTONES)).forEach(tombstones::remove);
    }
}
