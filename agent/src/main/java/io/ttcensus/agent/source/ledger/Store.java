package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.report.WorkloadJson;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the ledger's state on disk. Beginnings and endings go to the journal, and running processes' segments are copied
 * as they are. Both are far cheaper than the state file, which is rewritten once the journal has outgrown it.
 */
final class Store {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);
    private static final long MIN_JOURNAL_BYTES = 4 << 20;

    /** More entries than this are a backlog. Most of it is reduced to totals at once, so the state file is cheaper. */
    private static final int MAX_ENTRIES = 64;

    private final StateFile stateFile;
    private final Journal journal;
    private final Copies copies;
    final LedgerState state;

    /** The segments whose latest values only a copy has. */
    private final Set<String> copied = new HashSet<>();

    /** The running segments that the files hold together. At first and after a failure, the state file must be written. */
    private @Nullable Map<String, Census> saved;

    private String stateId = "";
    private long stateBytes;

    /** Loads what was saved. */
    Store(Path directory, String bootId, Capacity capacity) {
        stateFile = new StateFile(directory, bootId);
        journal = new Journal(directory);
        copies = new Copies(directory);
        StateFile.Loaded loaded = stateFile.load(capacity);
        state = loaded.state();
        try {
            journal.replay(loaded.stateId(), poll -> {
                poll.segments().forEach(entry -> replay(entry, loaded.isOfThisBoot()));
                poll.atNanos().ifPresent(state::noteEndings);
            });
            copies.load(state);
        } catch (IOException e) {
            throw BadInputException.cannot(
                    "read the state in " + directory, e, "fix that, or choose another --state-dir");
        }
    }

    private void replay(Journal.Entry entry, boolean isOfThisBoot) {
        if (isOfThisBoot) {
            Census values = StateFile.censusOf(entry.workloads());
            state.enter(
                    entry.name(),
                    entry.ended()
                            ? values
                            : withEntry(state.lastValues(entry.name()).orElse(Census.EMPTY), values),
                    entry.pruned());
        }
        if (entry.ended() || !isOfThisBoot) {
            state.end(entry.name());
        }
    }

    /** {@code updates} are what the ledger has taken in since the last call. */
    void save(List<SegmentWatch.Update> updates, long nowNanos) throws IOException {
        if (saved == null
                || !state.isReplayable()
                || journal.bytes() > Math.max(MIN_JOURNAL_BYTES, stateBytes)
                || !isIntact()
                || !saveChanges(updates, saved, nowNanos)) {
            saveWhole();
        }
        saved = Map.copyOf(state.open);
    }

    /** Leaves everything in the state file. */
    void close() throws IOException {
        if (saved != null) {
            saveWhole();
            saved = null;
        }
    }

    /** For a poll whose state was not saved. */
    void missed() {
        saved = null;
    }

    private boolean isIntact() {
        return stateFile.exists() && journal.isIntact() && copied.stream().allMatch(copies::has);
    }

    /** False if the state file must be written instead. */
    private boolean saveChanges(List<SegmentWatch.Update> updates, Map<String, Census> before, long nowNanos) {
        List<Journal.Entry> events = updates.stream()
                .flatMap(update -> entryOf(update, before.get(update.name())).stream())
                .toList();
        if (events.size() > MAX_ENTRIES) {
            return false;
        }
        try {
            if (!events.isEmpty()) {
                journal.append(stateId, nowNanos, events);
            }
            for (SegmentWatch.Update update : updates) {
                if (!update.alive()) {
                    copied.remove(update.name());
                    copies.remove(update.name());
                } else if (!update.contents().census().equals(before.get(update.name()))) {
                    copies.save(update.name(), update.segment());
                    copied.add(update.name());
                }
            }
            return true;
        } catch (IOException e) {
            LOG.debug("cannot save the changes alone: {}", e.toString());
            return false;
        }
    }

    /** A running process needs an entry only for what its copy cannot hold: new names, and slow steps' culprits. */
    private static Optional<Journal.Entry> entryOf(SegmentWatch.Update update, @Nullable Census last) {
        Census census = update.contents().census();
        Census values = update.alive() ? slowStepsOf(census) : census;
        if (update.alive() && last != null && values.equals(slowStepsOf(last))) {
            return Optional.empty();
        }
        return Optional.of(
                new Journal.Entry(update.name(), update.contents().pruned(), !update.alive(), WorkloadJson.of(values)));
    }

    private static Census slowStepsOf(Census census) {
        return census.map(each ->
                Workload.of(each.id(), Map.of(), Steps.NONE).with(each.log().slowStepsOnly()));
    }

    /** The last values of a running process, with the names and the slow steps of its journal entry. */
    private static Census withEntry(Census last, Census entry) {
        return last.plus(entry.blank())
                .map(each -> entry.workload(each.id())
                        .map(Workload::log)
                        .filter(log -> log.slowCount() > 0)
                        .map(each::with)
                        .orElse(each));
    }

    private void saveWhole() throws IOException {
        String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
        stateBytes = stateFile.save(state, id);
        stateId = id;
        state.wasSavedWhole();
        copied.clear();
        copies.clear();
        journal.clear();
    }
}
