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

    /** What the real driver showed with emulated cards. The first lines of each file say how it was taken. */
    public static Path capture(String name) {
        return project("native-bindings/src/test/resources/captures/" + name + ".txt");
    }

    /**
     * A file under {@code profiles/} of the reference data, which the project does not ship. Skips the test where it is
     * absent, so use it only for a test about that profile. {@code scripts/skips} recognises the skip by its first words.
     */
    public static Path realProfile(String relative) {
        Path path = Path.of(System.getProperty("ttcensus.testdata"), "profiles", relative)
                .normalize();
        assumeTrue(
                Files.exists(path),
                () -> "needs a real profile, and " + path
                        + " is absent: point -Dttcensus.testdata at the reference data");
        return path;
    }
}
