package io.ttcensus.agent.io;

import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;

/** Replaces a file atomically: a reader sees either the old content or all of the new. */
public final class AtomicFile {
    @FunctionalInterface
    public interface Content {
        void writeTo(WritableByteChannel file) throws IOException;
    }

    private AtomicFile() {}

    /** Saves a file that the user named. It syncs before renaming, keeps the file's mode, and follows a symbolic link. */
    public static void save(Path target, Content content) throws IOException {
        if (isDevice(target)) {
            try (WritableByteChannel device = Files.newByteChannel(target, StandardOpenOption.APPEND)) {
                content.writeTo(device);
            }
            return;
        }
        Path real = Files.exists(target) ? target.toRealPath() : target;
        Path temporary = temporaryFor(real);
        Content withMode = file -> {
            if (Files.exists(real)
                    && !Files.getPosixFilePermissions(real).equals(Files.getPosixFilePermissions(temporary))) {
                Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(real));
            }
            content.writeTo(file);
        };
        replace(real, temporary, withMode, StandardOpenOption.SYNC);
    }

    /** Whether {@link #save} would overwrite existing content. */
    public static boolean wouldReplace(Path target) {
        return !isDevice(target) && target.toFile().length() > 0;
    }

    /** Fails now if {@link #save} would fail later, when there may be an hour's work to lose. */
    public static void checkWritable(Path target) throws IOException {
        if (Files.isDirectory(target)) {
            throw new IOException("it is a folder");
        }
        // A rename would ignore the file's read-only mode.
        if (wouldReplace(target) && !Files.getPosixFilePermissions(target).contains(PosixFilePermission.OWNER_WRITE)) {
            throw new IOException("it is read-only");
        }
        if (!isDevice(target)) {
            Files.delete(Files.createFile(temporaryFor(Files.exists(target) ? target.toRealPath() : target)));
        }
    }

    /** /dev/stdout may lead to a regular file, which must not be replaced while another process has it open. */
    private static boolean isDevice(Path target) {
        return (Files.exists(target) && !Files.isRegularFile(target))
                || target.toString().matches("/dev/(std(out|err)|fd/\\d+)");
    }

    private static Path temporaryFor(Path target) {
        return target.resolveSibling(".ttcensus-" + UUID.randomUUID());
    }

    /** Writes {@code temporary}, which must be on the same file system, and renames it to {@code target}. */
    public static void replace(Path target, Path temporary, Content content, StandardOpenOption... more)
            throws IOException {
        Set<StandardOpenOption> options = EnumSet.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        Collections.addAll(options, more);
        try {
            Files.deleteIfExists(temporary);
            try (WritableByteChannel file = Files.newByteChannel(temporary, options)) {
                content.writeTo(file);
            }
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** Gives a file a new name that starts with {@code prefix}, and returns it. */
    public static Path setAside(Path file, Path prefix) throws IOException {
        Path aside = Path.of(prefix + UUID.randomUUID().toString());
        return Files.move(file, aside);
    }
}
