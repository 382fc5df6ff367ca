package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.io.OptionalFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The host's files below {@code --root}. An unreadable file is treated as absent. */
record HostFiles(Path root) {
    Path path(String relative) {
        return root.resolve(relative);
    }

    boolean has(String relative) {
        return Files.exists(path(relative));
    }

    Optional<String> text(String relative) {
        return OptionalFiles.text(path(relative));
    }

    List<String> lines(String relative) {
        return text(relative).orElse("").lines().map(String::strip).toList();
    }

    /** The names in a folder, sorted. */
    List<String> names(String relative) {
        return OptionalFiles.list(path(relative)).stream()
                .map(entry -> String.valueOf(entry.getFileName()))
                .toList();
    }
}
