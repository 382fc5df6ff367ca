package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.AtomicFile;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Census;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies of the segments whose values have changed since the state file was written. */
final class Copies {
    private static final Logger LOG = LoggerFactory.getLogger(Copies.class);

    private final SegmentDirectory directory;

    Copies(Path state) {
        directory = new SegmentDirectory(state.resolve("copies"));
    }

    /** A copy that cannot be read is set aside, and one from a later release stops the agent. */
    void load(LedgerState state) throws IOException {
        for (String name : names()) {
            Path file = directory.path().resolve(name);
            try (SegmentFile copy = directory.open(name)) {
                Optional<Census> last = state.lastValues(name);
                Census values = copy.read(last.orElse(Census.EMPTY)).census();
                // A copy counts only where it is ahead, because a crash can leave an older one behind.
                last.filter(values::covers).ifPresent(_ -> state.enter(name, values, 0));
            } catch (BadSegmentException e) {
                if (e.reason() == BadSegmentException.Reason.NEWER_VERSION
                        || e.reason() == BadSegmentException.Reason.UNREADABLE) {
                    throw new IOException(file + ": " + e.getMessage(), e);
                }
                LOG.warn(
                        "a saved copy of a segment is corrupt ({}): it is kept as {}. If the segment is gone too, its latest counts are lost",
                        e.getMessage(),
                        AtomicFile.setAside(file, directory.path().resolveSibling("copy.corrupt-")));
            }
        }
    }

    void save(String name, SegmentFile segment) throws IOException {
        if (!Files.isDirectory(directory.path())) {
            Files.createDirectory(directory.path());
        }
        AtomicFile.replace(directory.path().resolve(name), directory.path().resolve(".new"), segment::writeLastRead);
    }

    void remove(String name) throws IOException {
        Files.deleteIfExists(directory.path().resolve(name));
    }

    boolean has(String name) {
        return Files.exists(directory.path().resolve(name));
    }

    /** For when the state file holds everything. A copy that stays does no harm. */
    void clear() {
        try {
            for (String name : names()) {
                remove(name);
            }
        } catch (IOException e) {
            LOG.debug("an old copy stays: {}", e.toString());
        }
    }

    /** The user may keep other files in the state folder. */
    private List<String> names() throws IOException {
        return Files.isDirectory(directory.path())
                ? directory.list().stream().filter(SegmentFile::isName).toList()
                : List.of();
    }
}
