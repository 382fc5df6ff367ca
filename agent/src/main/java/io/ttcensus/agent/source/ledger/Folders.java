package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.bindings.posix.OpenFile;
import io.ttcensus.bindings.segment.SegmentDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The segment folder and the state folder, locked against a second agent and made again if they are removed. */
public final class Folders implements AutoCloseable {
    private final SegmentDirectory segments;
    private final Path state;
    private final boolean stateIsAmongSegments;
    private final Map<Path, OpenFile> locks = new HashMap<>();

    /** Without {@code state}, the state is kept in a hidden folder among the segments. */
    public Folders(Path segments, Optional<Path> state) {
        this.segments = new SegmentDirectory(segments);
        this.stateIsAmongSegments = state.isEmpty();
        this.state = state.orElseGet(() -> segments.resolve(".state-" + ownUid()));
    }

    SegmentDirectory segments() {
        return segments;
    }

    Path state() {
        return state;
    }

    /** At start-up, when the user can still fix what is wrong. A read-only folder does not stop the agent. */
    void claimOrRefuse() {
        try {
            claimSegments();
        } catch (IOException e) {
            throw BadInputException.cannot(
                    "use " + segments.path() + " for segments", e, "fix that, or choose another --dir");
        }
        try {
            if (Files.exists(state) && Files.isSameFile(state, segments.path())) {
                throw new BadInputException("--state-dir is the same folder as --dir: leave it out, or choose another");
            }
            claimState();
        } catch (IOException e) {
            if (!stateIsAmongSegments || Files.exists(state, LinkOption.NOFOLLOW_LINKS)) {
                throw BadInputException.cannot(
                        "use " + state + " for the state", e, "fix that, or choose another --state-dir");
            }
        }
    }

    void claimSegments() throws IOException {
        segments.create();
        lock(segments.path());
    }

    void claimState() throws IOException {
        if (!Files.isDirectory(state)) {
            Files.createDirectories(
                    state, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        // Anyone may write to the segment folder, and could have put a link or a folder of their own there.
        if (stateIsAmongSegments
                && (Files.isSymbolicLink(state)
                        || !Files.getAttribute(state, "unix:uid").equals(ownUid()))) {
            throw new IOException("it is a link or belongs to another user");
        }
        lock(state);
    }

    private void lock(Path folder) throws IOException {
        OpenFile held = locks.get(folder);
        if (held != null && held.isAt(folder)) {
            return;
        }
        OpenFile opened = new OpenFile(folder);
        if (!opened.tryLock()) {
            opened.close();
            throw new IOException("another ttcensus agent is using it");
        }
        locks.put(folder, opened);
        if (held != null) {
            held.close();
        }
    }

    private static Object ownUid() {
        try {
            return Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        } catch (IOException e) {
            throw BadInputException.cannot("read /proc/self", e, "mount /proc");
        }
    }

    @Override
    public void close() {
        locks.values().forEach(OpenFile::close);
        locks.clear();
    }
}
