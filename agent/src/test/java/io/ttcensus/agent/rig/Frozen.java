package io.ttcensus.agent.rig;

import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** The header and the stored files of earlier releases. They are never edited: add a folder for a new version. */
public final class Frozen {
    public static final Path VERSION_1 = TestData.project("agent/src/test/resources/version-1");

    public static final Path VERSION_2 = TestData.project("agent/src/test/resources/version-2");

    public static final Path STORE_1 = TestData.project("agent/src/test/resources/store-1");

    private Frozen() {}

    public static void unpackSegments(Path frozen, Path into) throws IOException {
        try (DirectoryStream<Path> packed = Files.newDirectoryStream(frozen, "*.seg.gz")) {
            for (Path file : packed) {
                try (InputStream segment = new GZIPInputStream(Files.newInputStream(file))) {
                    Files.copy(
                            segment, into.resolve(file.getFileName().toString().replace(".gz", "")));
                }
            }
        }
    }
}
