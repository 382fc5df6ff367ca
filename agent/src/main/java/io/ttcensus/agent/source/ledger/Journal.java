package io.ttcensus.agent.source.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.ttcensus.agent.io.AtomicFile;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.report.WorkloadJson;
import io.ttcensus.bindings.segment.SegmentDirectory;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The segments that have begun, ended or had slow steps since the state file was written, in a file for each poll that saw any. An ending
 * therefore costs what that one process counted, whatever else the state holds.
 */
final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final Pattern NAME = Pattern.compile("\\d{9}\\.json");
    private static final int PAGE_BYTES = 4096;

    private final Path directory;
    private int files;
    private long bytes;

    /** {@code workloads} has the last values of an ended segment. Of a running one it has the names and the slow steps. */
    record Entry(
            String name,
            long pruned,
            boolean ended,
            @JsonProperty(required = true) List<WorkloadJson> workloads) {}

    /**
     * It counts only with the state file that has the same {@code stateId}, because a crash can leave older ones behind.
     *
     * @param atNanos on the monotonic clock
     */
    record Poll(StateFile.Version formatVersion, String stateId, Optional<Long> atNanos, List<Entry> segments) {}

    Journal(Path state) {
        directory = state.resolve("journal");
    }

    long bytes() {
        return bytes;
    }

    boolean isIntact() {
        return files == 0 || Files.exists(fileOf(files - 1));
    }

    /** A file that is corrupt is set aside, and one from a later release stops the agent. */
    void replay(String stateId, Consumer<Poll> reader) throws IOException {
        for (Path file : list()) {
            try (Reader text = StateFile.open(file)) {
                Poll poll = Json.read(text, Poll.class);
                if (poll.stateId.equals(stateId)) {
                    reader.accept(poll);
                }
            } catch (BadJsonException e) {
                if (e.isTooNew()) {
                    throw new IOException(file + ": " + e.getMessage(), e);
                }
                LOG.warn(
                        "a part of the saved state is corrupt ({}): it is kept as {}, and the processes that ended in it are not counted",
                        e.getMessage(),
                        AtomicFile.setAside(file, directory.resolveSibling("journal.corrupt-")));
            }
        }
    }

    void append(String stateId, long nowNanos, List<Entry> segments) throws IOException {
        Files.createDirectories(directory);
        Path file = fileOf(files);
        StateFile.write(
                new Poll(StateFile.Version.NOW, stateId, Optional.of(nowNanos), segments),
                file,
                directory.resolve(".new"));
        files++;
        bytes += Math.max(PAGE_BYTES, Files.size(file));
    }

    /** For when the state file holds everything. A file that stays does no harm. */
    void clear() {
        files = 0;
        bytes = 0;
        try {
            for (Path file : list()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            LOG.debug("an old part of the journal stays: {}", e.toString());
        }
    }

    private Path fileOf(int number) {
        return directory.resolve(String.format(Locale.ROOT, "%09d.json", number));
    }

    private List<Path> list() throws IOException {
        return Files.isDirectory(directory)
                ? new SegmentDirectory(directory)
                        .list().stream()
                                .filter(NAME.asMatchPredicate())
                                .map(directory::resolve)
                                .toList()
                : List.of();
    }
}
