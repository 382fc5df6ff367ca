package io.ttcensus.agent.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** For files that may come and go, such as the kernel's. An unreadable file is treated as absent. */
public final class OptionalFiles {
    private OptionalFiles() {}

    /** The file's text, without leading and trailing white space. */
    public static Optional<String> text(Path file) {
        try {
            return Optional.of(new String(Files.readAllBytes(file), StandardCharsets.UTF_8).strip());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The folder's entries, sorted. */
    public static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException | UncheckedIOException e) {
            return List.of();
        }
    }

    /** The path if it exists, or else its nearest existing ancestor. */
    public static Path nearestExisting(Path path) {
        Path nearest = path.toAbsolutePath();
        while (!Files.exists(nearest, LinkOption.NOFOLLOW_LINKS) && nearest.getParent() != null) {
            nearest = nearest.getParent();
        }
        return nearest;
    }

    /** A value that changes when the file is written to or replaced. */
    public static Map<String, Object> stamp(Path file, LinkOption... options) {
        try {
            return Files.readAttributes(file, "unix:ino,size,ctime", options);
        } catch (IOException e) {
            return Map.of();
        }
    }
}
