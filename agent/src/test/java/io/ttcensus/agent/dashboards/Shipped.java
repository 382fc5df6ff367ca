package io.ttcensus.agent.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Prometheus;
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

    /** Only the targets and the intervals differ from what is shipped. */
    static Prometheus startPrometheus(Path folder, List<String> targets) throws IOException {
        Path rules = Files.createDirectory(folder.resolve("rules"));
        for (Path file : files("prometheus/rules")) {
            String quicker = file.endsWith("hosts.yml") ? "interval: 2s" : "interval: 1m";
            Files.writeString(rules.resolve(file.getFileName()), read(file).replace("interval: 1m", quicker));
        }
        Files.writeString(
                folder.resolve("targets.yml"),
                "- targets: "
                        + targets.stream().map(target -> '"' + target + '"').toList());
        String shipped = read(path("prometheus/prometheus.yml"));
        assertThat(shipped).contains("scrape_interval: 15s", "evaluation_interval: 15s");
        return Prometheus.start(
                folder, Files.writeString(folder.resolve("prometheus.yml"), shipped.replace(": 15s", ": 1s")));
    }
}
