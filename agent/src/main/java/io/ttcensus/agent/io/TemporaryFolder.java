package io.ttcensus.agent.io;

import io.ttcensus.bindings.posix.OpenFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * A folder that is removed on closing, with all that is in it. It is locked while in use, so if its process is killed,
 * the next one to make such a folder removes it.
 */
public final class TemporaryFolder implements AutoCloseable {
    private static final String UUID_PATTERN = "[0-9a-f-]{36}";

    private final Path path;
    private final OpenFile lock;

    private TemporaryFolder(Path path) throws IOException {
        this.path = path;
        lock = new OpenFile(path);
    }

    public static TemporaryFolder create() {
        try {
            return create(Path.of(System.getProperty("java.io.tmpdir")), "ttcensus-temporary-");
        } catch (IOException e) {
            throw BadInputException.cannot("make a temporary folder", e, "set TTCENSUS_JAVA_OPTS=-Djava.io.tmpdir=DIR");
        }
    }

    /** Only this user may enter it. */
    public static TemporaryFolder create(Path parent, String prefix) throws IOException {
        OptionalFiles.list(parent).stream()
                .filter(entry -> String.valueOf(entry.getFileName()).matches(Pattern.quote(prefix) + UUID_PATTERN))
                .forEach(TemporaryFolder::removeIfAbandoned);
        while (true) {
            Path path = Files.createDirectory(
                    parent.resolve(prefix + UUID.randomUUID()),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            // Until it is locked, another process may take it for abandoned.
            try {
                TemporaryFolder folder = new TemporaryFolder(path);
                if (folder.lock.tryLock() && folder.lock.isAt(path)) {
                    return folder;
                }
                folder.lock.close();
            } catch (IOException e) {
                if (Files.deleteIfExists(path)) {
                    throw e;
                }
            }
        }
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        remove(path);
        lock.close();
    }

    private static void removeIfAbandoned(Path folder) {
        try {
            if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                    && Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS)
                            .equals(Files.getOwner(Path.of("/proc/self")))) {
                try (OpenFile other = new OpenFile(folder)) {
                    if (other.tryLock() && other.isAt(folder)) {
                        remove(folder);
                    }
                }
            }
        } catch (IOException e) {
            // Its own process has just removed it.
        }
    }

    private static void remove(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException | UncheckedIOException e) {
            LoggerFactory.getLogger(TemporaryFolder.class).warn("cannot remove {}: {}", folder, e.toString());
        }
    }
}
