package io.ttcensus.input;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Replaces a file whole or not at all. */
public final class AtomicFile {
    private AtomicFile() {}

    /** Writes {@code unready}, which must be on the same file system, and renames it to {@code target}. */
    public static void replace(Path target, Path unready, byte[] content) throws IOException {
        try {
            Files.deleteIfExists(unready);
            Files.write(unready, content, StandardOpenOption.CREATE_NEW);
            Files.move(unready, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(unready);
        }
    }
}
