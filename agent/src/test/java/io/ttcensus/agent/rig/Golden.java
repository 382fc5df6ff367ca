package io.ttcensus.agent.rig;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Outputs that are kept in full. After a deliberate change, {@code scripts/test -Dgolden.update} rewrites them. */
public final class Golden {
    private Golden() {}

    public static void assertMatches(String name, String actual) {
        Path file = TestData.project("agent/src/test/resources/golden").resolve(name);
        try {
            if (System.getProperty("golden.update") != null) {
                Files.writeString(file, actual);
            }
            assertThat(actual).isEqualTo(Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
