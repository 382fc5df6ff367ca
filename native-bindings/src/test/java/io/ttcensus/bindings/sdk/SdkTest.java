package io.ttcensus.bindings.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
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
        String build =
                "c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -pthread \"$0\" " + flags + " -o llama && ./llama";
        Command.of("bash", "-c", build, TestData.project("native-bindings/src/test/c/from_cpp.cpp"), sdk)
                .in(work)
                .env("PKG_CONFIG_PATH", sdk.resolve("lib/pkgconfig"))
                .env("TTCENSUS_DIR", work.resolve("segments"))
                .run()
                .succeeded();

        assertThat(recorded("llama").recoveredOps()).isEqualTo(1);
        assertThat(recorded("llama").failedOps()).as("the submit that threw").isEqualTo(1);
        assertThat(workload("llama").steps().timedTokens()).isEqualTo(1001);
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

    @Test
    void aThreadOutlivesAPluginThatHeldTheStaticLibrary() throws Exception {
        Path source = TestData.project("native-bindings/src/test/c/plugin.c");
        Path plugin = Script.compile("-shared", "-fPIC", source, sdk.resolve("lib/libttcensus.a"));

        Command.of(Script.compile("-DHOST", source, "-ldl"), plugin)
                .env("TTCENSUS_DIR", work.resolve("segments"))
                .env("TTCENSUS_WORKLOAD", "w")
                .run()
                .succeeded();
        assertThat(recorded("w").ops()).isEqualTo(1);
    }

    private Tally recorded(String workload) throws Exception {
        return workload(workload).total();
    }

    private Workload workload(String workload) throws Exception {
        return SegmentFolders.read(work.resolve("segments")).workload(workload).orElseThrow();
    }
}
