package io.ttcensus.agent.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files under {@code dashboards/}. */
final class Shipped {
    private Shipped() {}

    static Path path(String relative) {
        return TestData.project("dashboards").resolve(relative);
    }

    static List<Path> files(String folder) {
        try (Stream<Path> files = Files.list(path(folder))) {
            List<Path> found = files.sorted().toList();
            assertThat(found).as(folder).isNotEmpty();
            return found;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String readAll(String folder) {
        return files(folder).stream().map(Shipped::read).collect(Collectors.joining("\n"));
    }

    /** The first group of each match, of which there must be some. */
    static List<String> find(String regex, String text) {
        List<String> found = Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
        assertThat(found).as(regex).isNotEmpty();
        return found;
    }
}
