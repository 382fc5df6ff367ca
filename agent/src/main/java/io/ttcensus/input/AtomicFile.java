package io.ttcensus.input;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.stream.Stream;

/** Replaces a file whole or not at all. */
public final class AtomicFile {
    private AtomicFile() {}

    /** For a file that the user named. It is on the disk before it gets its name, and a link is written through. */
    public static void save(Path target, byte[] content) throws IOException {
        if (isDevice(target)) {
            Files.write(target, content, StandardOpenOption.APPEND);
            return;
        }
        Path real = Files.exists(target) ? target.toRealPath() : target;
        replace(real, unreadyBeside(real), content, StandardOpenOption.SYNC);
    }

    /** Fails now if {@link #save} would fail later, when there may be an hour's work to lose. */
    public static void tryOut(Path target) throws IOException {
        if (Files.isDirectory(target)) {
            throw new IOException("it is a folder");
        }
        if (!isDevice(target)) {
            Files.delete(Files.createFile(unreadyBeside(Files.exists(target) ? target.toRealPath() : target)));
        }
    }

    /** /dev/stdout may lead to a regular file, which must not be replaced under whoever has it open. */
    private static boolean isDevice(Path target) {
        return (Files.exists(target) && !Files.isRegularFile(target))
                || target.toString().matches("/dev/(std(out|err)|fd/\\d+)");
    }

    private static Path unreadyBeside(Path target) {
        return target.resolveSibling(".ttcensus-" + UUID.randomUUID());
    }

    /** Writes {@code unready}, which must be on the same file system, and renames it to {@code target}. */
    public static void replace(Path target, Path unready, byte[] content, StandardOpenOption... more)
            throws IOException {
        try {
            Files.deleteIfExists(unready);
            Files.write(
                    unready,
                    content,
                    Stream.concat(Stream.of(StandardOpenOption.CREATE_NEW), Stream.of(more))
                            .toArray(StandardOpenOption[]::new));
            Files.move(unready, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(unready);
        }
    }
}
