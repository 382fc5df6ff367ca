package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.bindings.posix.OpenFile;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.census.model.text.Names;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The segment folder and the state folder, locked against a second agent and made again if they are removed. */
public final class Folders implements AutoCloseable {
    private static final long OWN_UID = ownerOf(Path.of("/proc/self/."))
            .orElseThrow(() -> new BadInputException("cannot read /proc/self: mount /proc"));
    private static final int GROUP_OR_OTHERS_WRITE = 0022;

    private final SegmentDirectory segments;
    private final Path state;
    private final List<Path> earlier;
    private final Map<Path, OpenFile> locks = new HashMap<>();

    /** {@code earlier} are other folders in which an earlier release may have left its state. */
    public Folders(Path segments, Path state, List<Path> earlier) {
        this.segments = new SegmentDirectory(segments);
        this.state = state;
        this.earlier = earlier;
    }

    /** A hidden folder, where earlier releases kept their state by default. */
    public static Path amongSegments(Path segments) {
        return segments.resolve(".state-" + OWN_UID);
    }

    /**
     * The state folder for these segments, under {@code home}. Hosts can share a home, so its name depends on the machine.
     * Without a home that can be written to, it is among the segments.
     */
    public static Path defaultState(Path segments, Optional<Path> home) {
        Path absolute = segments.toAbsolutePath().normalize();
        String identity = OptionalFiles.text(Path.of("/etc/machine-id")).orElse("") + absolute;
        String name = Names.cut(String.valueOf(absolute.getFileName()), 64) + "-"
                + UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8))
                        .toString()
                        .substring(0, 13);
        return home.map(folder -> folder.resolve("ttcensus").resolve(name))
                .filter(folder -> Files.isDirectory(folder) || canMake(folder))
                .orElseGet(() -> amongSegments(segments));
    }

    private static boolean canMake(Path folder) {
        Path nearest = OptionalFiles.nearestExisting(folder);
        return Files.isDirectory(nearest) && Files.isWritable(nearest);
    }

    SegmentDirectory segments() {
        return segments;
    }

    Path state() {
        return state;
    }

    Path copies() {
        return segments.path().resolve(".copies-" + OWN_UID);
    }

    /** The folders that may have an earlier release's state. */
    List<Path> importable() {
        return Stream.concat(Stream.of(state), earlier.stream().filter(this::owns))
                .distinct()
                .toList();
    }

    /** Anyone may write to the segment folder, and could have put a link or a folder of their own there. */
    boolean owns(Path folder) {
        return Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                && ownerOf(folder).equals(Optional.of(OWN_UID));
    }

    /** Of the file itself, if it is a link. */
    static Optional<Long> ownerOf(Path file) {
        try {
            return Optional.of(
                    Integer.toUnsignedLong((int) Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS)));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** At start-up, when the user can still fix what is wrong. A full disk or read-only segments do not stop the agent. */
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
            if (Files.exists(state, LinkOption.NOFOLLOW_LINKS) || !(canMake(state) || isAmongSegments(state))) {
                throw BadInputException.cannot(
                        "use " + state + " for the state", e, "fix that, or choose another --state-dir");
            }
        }
    }

    /** While the folder has the read lock, probes know that an agent will save their segments. */
    void claimSegments() throws IOException {
        segments.create();
        lock(segments.path());
    }

    /** A container engine makes a missing folder like this when it is asked to mount it. */
    void requireOpenSegments() throws IOException {
        Map<String, Object> folder = Files.readAttributes(segments.path(), "unix:uid,mode");
        if (OWN_UID != 0
                && Objects.equals(folder.get("uid"), 0)
                && folder.get("mode") instanceof Integer mode
                && (mode & GROUP_OR_OTHERS_WRITE) == 0) {
            throw new IOException("only root may write there: give it mode 1777 and the owner " + OWN_UID);
        }
    }

    void claimState() throws IOException {
        make(state);
        lock(state);
    }

    void claimCopies() throws IOException {
        make(copies());
    }

    private void make(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            FileAttribute<?> onlyOurs =
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
            if (isAmongSegments(folder)) {
                // The segment folder may have just been removed, and must not come back private.
                segments.create();
                Files.createDirectory(folder, onlyOurs);
            } else {
                Files.createDirectories(folder, onlyOurs);
            }
        }
        if (isAmongSegments(folder) && !owns(folder)) {
            throw new IOException("it is a link or belongs to another user");
        }
    }

    private boolean isAmongSegments(Path folder) {
        return segments.path().equals(folder.getParent());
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
        if (folder.equals(segments.path())) {
            opened.readLock();
        }
    }

    @Override
    public void close() {
        locks.values().forEach(OpenFile::close);
        locks.clear();
    }
}
