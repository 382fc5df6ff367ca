package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.source.history.Store;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.Pruned;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which files in the segment folder must not be read or counted again, and what was lost of the others. */
final class SegmentFiles {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentFiles.class);
    private static final Store.Kind<Summary> SUMMARY = new Store.Kind<>("summary", Summary.class);
    private static final Store.Kind<Boolean> TOMBSTONE = new Store.Kind<>("tombstone", Boolean.class);

    /** Tombstones outlive their files for a while, in case a file was only moved away and comes back. */
    private static final int SPARE_TOMBSTONES = 256;

    private final Store store;
    private final String bootId;

    /** Segments that have ended, oldest first, and whether they still had timelines when they were read. */
    private final Map<String, Boolean> tombstones = new LinkedHashMap<>();

    /** Files that have been counted in {@code skipped}. */
    private final Set<String> refused = new HashSet<>();

    private final Map<String, Long> skipped = new HashMap<>();
    private final Set<String> imported = new HashSet<>();
    private Map<String, Long> tallies = Map.of();
    private Shortfall shortfall = Shortfall.NONE;

    /**
     * The ledger's own counters.
     *
     * @param tallies the lengths of the probes' tallies, as far as they are in {@code shortfall}
     * @param imported the states of earlier releases that are in the store
     */
    record Summary(
            String bootId,
            Set<String> refused,
            Map<String, Long> skipped,
            Shortfall shortfall,
            Map<String, Long> tallies,
            Set<String> imported) {}

    SegmentFiles(Store store, String bootId) {
        this.store = store;
        this.bootId = bootId;
    }

    /** Returns whether the store is of this boot. What was counted before a reboot still must not count again. */
    boolean load() throws IOException {
        List<Summary> saved = new ArrayList<>();
        store.forEach(SUMMARY, (_, summary) -> saved.add(summary));
        store.forEach(TOMBSTONE, tombstones::put);
        saved.forEach(summary -> {
            tallies = summary.tallies;
            imported.addAll(summary.imported);
        });
        saved.removeIf(summary -> !summary.bootId.equals(bootId));
        saved.forEach(summary -> add(summary.refused, summary.skipped, summary.shortfall));
        putSummary();
        return !saved.isEmpty();
    }

    void add(Set<String> moreRefused, Map<String, Long> moreSkipped, Shortfall more) {
        refused.addAll(moreRefused);
        moreSkipped.forEach((reason, count) -> skipped.merge(reason, count, Long::sum));
        shortfall = shortfall.plus(more);
        putSummary();
    }

    void putAll() {
        tombstones.forEach((name, hadTimelines) -> store.put(TOMBSTONE, name, hadTimelines));
        putSummary();
    }

    private void putSummary() {
        store.put(SUMMARY, "", new Summary(bootId, refused, skipped, shortfall, tallies, imported));
    }

    /** Returns whether that state is new to the store. */
    boolean noteImport(String id) {
        boolean isNew = imported.add(id);
        putSummary();
        return isNew;
    }

    boolean hasEnded(String name) {
        return tombstones.containsKey(name);
    }

    void end(String name) {
        end(name, false);
    }

    void end(String name, boolean hadTimelines) {
        tombstones.put(name, hadTimelines);
        store.put(TOMBSTONE, name, hadTimelines);
    }

    /** Returns whether the file is counted now for the first time. */
    boolean refuse(String name, BadSegmentException.Reason reason) {
        boolean isFirst = !refused.contains(name);
        if (isFirst) {
            add(Set.of(name), Map.of(reason.label(), 1L), Shortfall.NONE);
        }
        return isFirst;
    }

    void count(Shortfall more) {
        if (!more.equals(Shortfall.NONE)) {
            more.sentences().forEach(LOG::warn);
            add(Set.of(), Map.of(), more);
        }
    }

    /** Counts what the probes' tallies have gained. What a probe prunes after it has been read is no loss. */
    void countPruned(List<Pruned> now) {
        Map<String, Long> lengths = now.stream().collect(Collectors.toMap(Pruned::name, Pruned::length));
        if (!lengths.equals(tallies)) {
            Shortfall more = Shortfall.NONE;
            for (Pruned tally : now) {
                long known = tallies.getOrDefault(tally.name(), 0L);
                more = more.plus(
                        tally.isOfTimelines()
                                ? new Shortfall(
                                        0, tally.countAfter(known, name -> tombstones.getOrDefault(name, false)), 0)
                                : new Shortfall(tally.countAfter(known, this::hasEnded), 0, 0));
            }
            tallies = lengths;
            putSummary();
            count(more);
        }
    }

    /** Forgets the files that are gone. */
    void keepOnly(Set<String> present) {
        if (refused.retainAll(present)) {
            putSummary();
        }
        if (tombstones.size() > SPARE_TOMBSTONES) {
            List<String> gone = tombstones.keySet().stream()
                    .filter(name -> !present.contains(name))
                    .toList();
            for (String name : gone.subList(0, Math.max(0, gone.size() - SPARE_TOMBSTONES))) {
                tombstones.remove(name);
                store.remove(TOMBSTONE, name);
            }
        }
    }

    Map<BadSegmentException.Reason, Long> skipped() {
        return Arrays.stream(BadSegmentException.Reason.values())
                .collect(Collectors.toMap(reason -> reason, reason -> skipped.getOrDefault(reason.label(), 0L)));
    }

    Shortfall shortfall() {
        return shortfall;
    }
}
