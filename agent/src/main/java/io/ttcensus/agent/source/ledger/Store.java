package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.Census;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the ledger's state on disk. While running processes only count on, it saves their segments as they are, which is far
 * cheaper than the state file. That is written when anything else changes.
 */
final class Store {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);

    private final Path directory;
    private final StateFile stateFile;
    private final Copies copies;
    /** The segments whose latest values only a copy has. */
    private final Set<String> copied = new HashSet<>();
    /** What the files hold together. At first and after a failure, the state file must be written. */
    private @Nullable LedgerState saved;

    Store(Path directory, String bootId) {
        this.directory = directory;
        stateFile = new StateFile(directory, bootId);
        copies = new Copies(directory);
    }

    /** A copy counts only where it is ahead of the state file: a crash can leave an older one behind. */
    LedgerState load() {
        LedgerState state = stateFile.load();
        Map<String, Census> open = new LinkedHashMap<>(state.open());
        try {
            copies.load()
                    .forEach((name, copy) -> open.computeIfPresent(name, (_, last) -> copy.covers(last) ? copy : last));
        } catch (IOException e) {
            throw BadInputException.cannot(
                    "read the state in " + directory, e, "mend that, or choose another --state-dir");
        }
        return state.withOpen(open);
    }

    /** {@code updates} are what the ledger has taken in since the last call. */
    void save(LedgerState state, List<SegmentWatch.Update> updates) throws IOException {
        LedgerState before = saved;
        if (before == null
                || !state.differsOnlyInOpenValues(before)
                || !stateFile.exists()
                || !copied.stream().allMatch(copies::has)
                || !copy(updates, before)) {
            saveInFull(state);
        }
        saved = state;
    }

    /** Leaves everything in the state file, which is all that an earlier release would read. */
    void close() throws IOException {
        if (saved != null && !copied.isEmpty()) {
            saveInFull(saved);
        }
    }

    /** False if a copy cannot be written. The state file may still be. */
    private boolean copy(List<SegmentWatch.Update> updates, LedgerState before) {
        try {
            for (SegmentWatch.Update update : updates) {
                if (!update.contents().census().equals(before.open().get(update.name()))) {
                    copies.save(update.name(), update.copy());
                    copied.add(update.name());
                }
            }
            return true;
        } catch (IOException e) {
            LOG.debug("cannot save a copy: {}", e.toString());
            return false;
        }
    }

    private void saveInFull(LedgerState state) throws IOException {
        stateFile.save(state);
        copied.clear();
        copies.clear();
    }

    /** For a poll whose state was not saved. */
    void missed() {
        saved = null;
    }
}
