package io.ttcensus.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where tests find files. */
public final class TestData {
    private TestData() {}

    /** A file of the checkout. */
    public static Path project(String relative) {
        return Path.of(System.getProperty("ttcensus.project")).resolve(relative);
    }

    /** A real profile or driver capture, which the project does not ship. Skips the test where it is absent. */
    public static Path external(String relative) {
        Path path = Path.of(System.getProperty("ttcensus.testdata"))
                .resolve(relative)
                .normalize();
        assumeTrue(Files.exists(path), () -> path + " is absent: point -Dttcensus.testdata at the reference data");
        return path;
    }
}
