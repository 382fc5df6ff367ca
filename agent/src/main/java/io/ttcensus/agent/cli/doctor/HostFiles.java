package io.ttcensus.agent.cli.doctor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The host's files below {@code --root}. One that cannot be read is as good as absent. */
record HostFiles(Path root) {
    Path path(String relative) {
        return root.resolve(relative);
    }

    boolean has(String relative) {
        return Files.exists(path(relative));
    }

    Optional<String> text(String relative) {
        try {
            return Optional.of(new String(Files.readAllBytes(path(relative)), StandardCharsets.UTF_8).strip());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    List<String> lines(String relative) {
        return text(relative).orElse("").lines().map(String::strip).toList();
    }

    /** The names in a folder, sorted. */
    List<String> names(String relative) {
        try (Stream<Path> entries = Files.list(path(relative))) {
            return entries.map(entry -> String.valueOf(entry.getFileName()))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            return List.of();
        }
    }
}
