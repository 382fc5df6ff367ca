package io.ttcensus.agent.source.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.testing.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeProfileTest {
    @TempDir
    Path folder;

    @Test
    @Tag("long")
    void aProfileTenTimesTheHeapIsStreamedThroughAPipe() {
        String line = Profiles.op("A", 1, 1000).replace("{}", "x".repeat(1500)).strip();
        String stream =
                "{ printf %s \"$0\"; yes \"$1\" | head -n 160000; } | \"${@:2}\" report /dev/stdin --format json";
        Command.Result result = Command.of(
                        "bash", "-c", stream, Profiles.HEADER, line, Command.javaWords(List.of("-Xmx24m"), Main.class))
                .run();

        assertThat(Profiles.rows(Cli.parse(result.succeeded().out()))).containsExactly("A/-/1 160000 160000000");
    }

    @Test
    @Tag("long")
    void theLastLineOfACompressedFileTenTimesTheHeapShowsTheDecimalMarkOfTheNumbersAboveIt() {
        String line =
                Profiles.op("A", 1, "1.500").replace("{}", "x".repeat(1500)).strip();
        String stream = "{ printf %s \"$0\"; yes \"$1\" | head -n 160000; printf %s \"$2\"; } | gzip -1 >\"$3\""
                + " && \"${@:4}\" report \"$3\" --format json";
        Command.Result result = Command.of(
                        "bash",
                        "-c",
                        stream,
                        Profiles.HEADER,
                        line,
                        Profiles.op("B", 1, "7.0"),
                        folder.resolve("ops.csv.gz"),
                        Command.javaWords(List.of("-Xmx24m"), Main.class))
                .run();

        assertThat(Profiles.rows(Cli.parse(result.succeeded().out())))
                .containsExactly("A/-/1 160000 240000", "B/-/1 1 7");
    }

    @Test
    void anAmbiguousNumberInAPipeIsRefused() {
        String profile = Profiles.HEADER + Profiles.op("A", 1, "1.500") + Profiles.op("B", 1, "7.0");
        String stream = "printf %s \"$0\" | \"${@:1}\" report /dev/stdin";

        Cli.assertRefused(
                Command.of("bash", "-c", stream, profile, Command.javaWords(List.of(), Main.class))
                        .run(),
                "line 2",
                "\"1.500\" could have thousands or decimals, and a pipe cannot be searched");
    }

    @Test
    void progressShowsOnATerminalOnlyAndIsWiped() {
        Path profile = Profiles.write(
                folder,
                Profiles.op("A", 1, 1000).replace("{}", "x".repeat(100_000)).repeat(350));

        String plain = Cli.run("report", profile).succeeded().err();

        assertThat(Cli.runIn(Map.of(), true, "report", profile).succeeded().err())
                .isEqualTo("\r\033[Kreading: 32 of 33 MiB\r\033[K" + plain);
        assertThat(plain).doesNotContain("reading", "\r");
    }
}
