package io.ttcensus.agent.source.ledger;

import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Everything that must outlast the agent for its counters never to fall or double, and the rules that change it. Segments go
 * by file name. It touches no file.
 */
final class LedgerState {
    /** Tombstones outlive their files for a while, in case a file was only moved away and comes back. */
    private static final int SPARE_TOMBSTONES = 256;

    /** The last values of each segment that has not ended yet. */
    final Map<String, Census> open = new LinkedHashMap<>();

    /** Segments that have ended and must not be read again, oldest first. */
    final Set<String> tombstones = new LinkedHashSet<>();

    /** Files that have been counted in {@code skipped}. */
    final Set<String> refused = new HashSet<>();

    final Map<BadSegmentException.Reason, Long> skipped = new EnumMap<>(BadSegmentException.Reason.class);
    final Retention retention;
    long pruned;

    /** Names that have been shrunk or forgotten, which the state file may still have whole. */
    private final Set<String> removed = new HashSet<>();

    private final Set<String> justEnded = new HashSet<>();
    private boolean isReplayable = true;

    LedgerState(EndedTotals endedTotals, Capacity capacity) {
        retention = new Retention(endedTotals, capacity);
    }

    /** Whether replaying the journal over the last saved state would give the present counters. */
    boolean isReplayable() {
        return isReplayable;
    }

    void wasSavedWhole() {
        removed.clear();
        isReplayable = true;
    }

    boolean hasEnded(String name) {
        return tombstones.contains(name);
    }

    Optional<Census> lastValues(String name) {
        return Optional.ofNullable(open.get(name));
    }

    /** The values must cover the segment's last ones. */
    void enter(String name, Census values, long prunedByIt) {
        Census last = open.put(name, values);
        if (last == null) {
            pruned += prunedByIt;
        }
        if (last == null || last.workloads().size() != values.workloads().size()) {
            isReplayable &= values.workloads().stream().map(Workload::name).noneMatch(removed::contains);
            retention.name(values);
        }
    }

    /** Moves a segment's last values into the totals of ended processes. */
    void end(String name) {
        Census last = open.remove(name);
        if (last != null) {
            retention.add(last);
            last.workloads().forEach(workload -> justEnded.add(workload.name()));
        }
        tombstones.add(name);
    }

    /** Returns whether the file is counted now for the first time. */
    boolean refuse(String name, BadSegmentException.Reason reason) {
        boolean first = refused.add(name);
        if (first) {
            skipped.merge(reason, 1L, Long::sum);
            isReplayable = false;
        }
        return first;
    }

    /** Records the time at which the segments ended since the last call. */
    void noteEndings(long nanos) {
        justEnded.forEach(name -> retention.ended(name, nanos));
        justEnded.clear();
    }

    /** Shrinks and forgets ended workloads, and returns their names. */
    Set<String> retire(long nowNanos, Duration retain) {
        noteEndings(nowNanos);
        retention.age(
                open.values().stream()
                        .flatMap(census -> census.workloads().stream())
                        .map(Workload::name)
                        .collect(Collectors.toSet()),
                nowNanos,
                retain);
        isReplayable &= !retention.trim(open.values());
        Set<String> names = retention.takeRemoved();
        removed.addAll(names);
        return names;
    }

    /** Ends the segments that are gone and not {@code mapped}, and forgets the files that are gone. */
    void keepOnly(Set<String> present, Set<String> mapped) {
        for (String name : List.copyOf(open.keySet())) {
            if (!present.contains(name) && !mapped.contains(name)) {
                end(name);
                isReplayable = false;
            }
        }
        refused.retainAll(present);
        List<String> gone =
                tombstones.stream().filter(name -> !present.contains(name)).toList();
        gone.subList(0, Math.max(0, gone.size() - SPARE_TOMBSTONES)).forEach(tombstones::remove);
    }
}
