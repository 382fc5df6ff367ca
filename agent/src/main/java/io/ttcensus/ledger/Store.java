package io.ttcensus.ledger;

import io.ttcensus.census.Census;
import io.ttcensus.input.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the books on disk. While running processes only count on, it saves their segments as they are, which is far
 * cheaper than the state file. That is written when anything else changes.
 */
final class Store {
    private final Path directory;
    private final StateFile stateFile;
    private final Copies copies;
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
        if (before == null || !books.differsOnlyInOpenValues(before) || !stateFile.exists()) {
            stateFile.save(books);
            copies.clear();
        } else {
            for (SegmentWatch.Update update : updates) {
                if (!update.reading().census().equals(before.open().get(update.name()))) {
                    copies.save(update.name(), update.copy());
                }
            }
        }
        saved = books;
    }

    /** For a poll whose books were not saved. */
    void missed() {
        saved = null;
    }
}
