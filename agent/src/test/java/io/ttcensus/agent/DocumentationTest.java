package io.ttcensus.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual agrees with the code, and links to its pages lead somewhere. */
class DocumentationTest {
    private static final Path PROJECT = TestData.project("").normalize();
    private static final long LARGEST_SOURCE_BYTES = 1 << 20;
    private static final Pattern NOT_SOURCE = Pattern.compile("target|node_modules|__pycache__|\\.git|\\..*_cache");
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```.*?^```");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]*)");
    private static final Pattern C_NAME = Pattern.compile("\\b(ttc_\\w+)");
    /** Not as a part of a URL, but also where a package installs it. */
    private static final Pattern PAGE_PATH =
            Pattern.compile("(?:(?<![\\w/])|(?<=doc/ttcensus/))(docs/[\\w/-]+\\.\\w+(?:#[\\w-]+)?)");

    @Test
    void everyRelativeLinkAndAnchorExists() {
        List<Link> links = linksInPages(PROJECT);

        assertThat(links).hasSizeGreaterThan(100);
        assertThat(links).filteredOn(Link::isBroken).isEmpty();
    }

    @Test
    void everyPageThatAnyFileNamesExists() {
        List<Link> named = files(PROJECT)
                .filter(file -> file.toFile().length() < LARGEST_SOURCE_BYTES)
                .flatMap(file -> find(PAGE_PATH, read(file)).map(path -> new Link(file, PROJECT, path)))
                .toList();

        assertThat(named)
                .extracting(link -> link.from().getFileName().toString())
                .contains("hosts.yml", "ttcensus.service");
        assertThat(named).filteredOn(Link::isBroken).isEmpty();
    }

    @Test
    void theIndexLinksToEveryPage() {
        Path index = PROJECT.resolve("docs/README.md");

        assertThat(Stream.concat(Stream.of(index), linksIn(index).map(Link::file)))
                .containsAll(pages(PROJECT.resolve("docs")).toList());
    }

    @Test
    void theManualCanBeReadInAnHour() {
        assertThat(manual().mapToInt(page -> read(page).split("\\s+").length).sum())
                .isLessThanOrEqualTo(20_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"report.json", "diff.json"})
    void everyFieldOfTheExpectedJsonIsInTheReference(String golden) {
        String json = read(PROJECT.resolve("agent/src/test/resources/golden").resolve(golden));
        String reference =
                read(PROJECT.resolve("docs/reference/report.md")) + read(PROJECT.resolve("docs/reference/census.md"));

        assertThat(find(Pattern.compile("\"(\\w+)\" ?:"), json).distinct())
                .hasSizeGreaterThan(20)
                .filteredOn(field -> !reference.contains("`" + field + "`"))
                .isEmpty();
    }

    @Test
    void everyCFunctionThatTheManualNamesIsInTheHeader() {
        String header = read(PROJECT.resolve("native-bindings/src/main/c/include/ttcensus.h"));

        assertThat(manual().flatMap(page -> find(C_NAME, read(page))))
                .isNotEmpty()
                .isSubsetOf(find(C_NAME, header).toList());
    }

    @Test
    void aMissingFileOrHeadingIsFound(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("page.md"), """
                ## Why not `rate()`, then?
                [good](#why-not-rate-then), [good](page.md), [far](https://example.org/none)
                [bad](gone.md), [bad](page.md#gone), [bad](#comment)
                ```sh
                # comment
                ```
                """);

        assertThat(linksInPages(folder))
                .filteredOn(Link::isBroken)
                .extracting(Link::target)
                .containsExactly("gone.md", "page.md#gone", "#comment");
    }

    private record Link(Path from, Path base, String target) {
        Path file() {
            String path = target.split("#", 2)[0];
            return path.isEmpty() ? from : base.resolve(path).normalize();
        }

        boolean isBroken() {
            String[] parts = target.split("#", 2);
            return !Files.exists(file())
                    || (parts.length == 2 && anchors(file()).noneMatch(parts[1]::equals));
        }
    }

    /** As GitHub makes them from headings. */
    private static Stream<String> anchors(Path page) {
        return find(HEADING, prose(page))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\d_ -]", "")
                        .replace(' ', '-'));
    }

    private static Stream<Path> manual() {
        return Stream.concat(
                Stream.of("README.md", "CONTRIBUTING.md").map(PROJECT::resolve), pages(PROJECT.resolve("docs")));
    }

    private static List<Link> linksInPages(Path folder) {
        return pages(folder).flatMap(DocumentationTest::linksIn).toList();
    }

    private static Stream<Link> linksIn(Path page) {
        return find(RELATIVE_LINK, prose(page)).map(target -> new Link(page, page.getParent(), target));
    }

    private static Stream<Path> pages(Path folder) {
        return files(folder).filter(file -> file.toString().endsWith(".md"));
    }

    private static Stream<Path> files(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList().stream()
                    .filter(entry ->
                            !NOT_SOURCE.matcher(entry.getFileName().toString()).matches())
                    .filter(entry -> !Files.isSymbolicLink(entry))
                    .flatMap(entry -> Files.isDirectory(entry) ? files(entry) : Stream.of(entry));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<String> find(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1));
    }

    private static String prose(Path page) {
        return CODE_BLOCK.matcher(read(page)).replaceAll("");
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
