package io.ttcensus.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.Tally;
import io.ttcensus.segment.SegmentDirectory;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SdkTest {
    @TempDir
    Path sdk;

    @TempDir
    Path work;

    @BeforeEach
    void writeSdk() throws IOException {
        Bundle.writeSdk(sdk);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$(pkg-config --cflags --libs ttcensus)",
                "$(pkg-config --cflags ttcensus) \"$1/lib/libttcensus.a\""
            })
    void aCppProgramBuildsAgainstEitherLibrary(String flags) throws Exception {
        String build = "c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror \"$0\" " + flags + " -o llama && ./llama";
        Command.of("bash", "-c", build, TestData.project("native-bindings/src/test/c/from_cpp.cpp"), sdk)
                .in(work)
                .env("PKG_CONFIG_PATH", sdk.resolve("lib/pkgconfig"))
                .env("TTCENSUS_DIR", work.resolve("segments"))
                .run()
                .succeeded();

        assertThat(recorded("llama").recoveredOps()).isEqualTo(1);
    }

    @Test
    void aJavaProgramNeedsOnlyTheProbesJar() throws Exception {
        Path source = Files.writeString(work.resolve("Decode.java"), """
                import io.ttcensus.probe.*;
                void main() {
                    try (Span span = Probe.descriptor(0, "eltwise", "add", 128).begin()) {}
                }
                """);
        Command.of(
                        Path.of(System.getProperty("java.home"), "bin/java"),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        sdk.resolve("java/ttcensus-probe.jar"),
                        source)
                .env("TTCENSUS_DIR", work.resolve("segments"))
                .run()
                .succeeded();

        assertThat(recorded("java").ops()).isEqualTo(1);
    }

    @Test
    void theLibraryExportsExactlyWhatTheHeaderDeclares() throws Exception {
        List<String> declared = Pattern.compile("(?m)^\\w+ (ttc_\\w+)\\(")
                .matcher(Files.readString(sdk.resolve("include/ttcensus.h")))
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(Command.of(
                                "nm",
                                "--dynamic",
                                "--defined-only",
                                "--format=just-symbols",
                                sdk.resolve("lib/libttcensus.so"))
                        .run()
                        .succeeded()
                        .out()
                        .lines())
                .containsExactlyInAnyOrderElementsOf(declared);
    }

    private Tally recorded(String workload) throws Exception {
        return new SegmentDirectory(work.resolve("segments"))
                .readAll()
                .workload(workload)
                .orElseThrow()
                .total();
    }
}
