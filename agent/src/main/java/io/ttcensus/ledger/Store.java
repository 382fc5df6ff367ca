package io.ttcensus.ledger;

import io.ttcensus.census.Census;
import io.ttcensus.input.BadInputException;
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
 * Keeps the books on disk. While running processes only count on, it saves their segments as they are, which is far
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
    private @Nullable Books saved;

    Store(Path directory, String bootId) {
        this.directory = directory;
        stateFile = new StateFile(directory, bootId);
        copies = new Copies(directory);
    }

    /** A copy counts only where it is ahead of the state file: a crash can leave an older one behind. */
    Books load() {
        Books books = stateFile.load();
        Map<String, Census> open = new LinkedHashMap<>(books.open());
        try {
            copies.load()
                    .forEach((name, copy) -> open.computeIfPresent(name, (_, last) -> copy.covers(last) ? copy : last));
        } catch (IOException e) {
            throw BadInputException.cannot(
                    "read the state in " + directory, e, "mend that, or choose another --state-dir");
        }
        return books.withOpen(open);
    }

    /** {@code updates} are the readings that the books have taken in since the last call. */
    void save(Books books, List<SegmentWatch.Update> updates) throws IOException {
        Books before = saved;
        if (before == null
                || !books.differsOnlyInOpenValues(before)
                || !stateFile.exists()
                || !copied.stream().allMatch(copies::has)
                || !copy(updates, before)) {
            saveInFull(books);
        }
        saved = books;
    }

    /** Leaves everything in the state file, which is all that an earlier release would read. */
    void close() throws IOException {
        if (saved != null && !copied.isEmpty()) {
            saveInFull(saved);
        }
    }

    /** False if a copy cannot be written. The state file may still be. */
    private boolean copy(List<SegmentWatch.Update> updates, Books before) {
        try {
            for (SegmentWatch.Update update : updates) {
                if (!update.reading().census().equals(before.open().get(update.name()))) {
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

    private void saveInFull(Books books) throws IOException {
        stateFile.save(books);
        copied.clear();
        copies.clear();
    }

    /** For a poll whose books were not saved. */
    void missed() {
        saved = null;
    }
}
