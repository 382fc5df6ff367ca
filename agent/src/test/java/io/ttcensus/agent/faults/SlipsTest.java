package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No command loses a file that the user already has. */
class SlipsTest {
    private static final String GOOD = "the earlier report";

    @TempDir
    Path folder;

    private Path keep;

    @BeforeEach
    void saveOne() throws IOException {
        keep = Files.writeString(folder.resolve("keep.json"), GOOD);
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 2"})
    void aRunThatRecordedNothingLeavesTheEarlierReportAndDoesNotSucceed(String program, int status) {
        Command.Result result = run(program);

        assertThat(keep).hasContent(GOOD);
        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).contains("keep.json is left as it was, since the new report is empty");
    }

    @Test
    void aRunThatFailedHalfwayIsSavedBesideTheEarlierReport() {
        Command.Result result = recordAndExit(7);

        assertThat(keep).hasContent(GOOD);
        assertThat(result.status()).isEqualTo(7);
        assertThat(result.err()).contains("The new report is in " + folder.resolve("keep.failed.json"));
        assertThat(Profiles.rows(Cli.report(folder.resolve("keep.failed.json"))))
                .containsExactly("f/g/1 5 5000000000");
    }

    @Test
    void aServerThatWasEndedByASignalReplacesTheReportWhichKeepsItsMode() throws IOException {
        Files.setPosixFilePermissions(keep, PosixFilePermissions.fromString("rw-------"));

        assertThat(recordAndExit(143).status()).isEqualTo(143);

        assertThat(Profiles.rows(Cli.report(keep))).containsExactly("f/g/1 5 5000000000");
        assertThat(Files.getPosixFilePermissions(keep)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void anAgentWithNothingLeavesTheEarlierReport(@TempDir Path segments) {
        try (Agent agent = Agents.start(segments)) {
            Cli.assertRefused(Cli.run("report", agent.url(), "--output", keep), "left as it was");
        }
        assertThat(keep).hasContent(GOOD);
    }

    @Test
    void aReportThatCannotBeMadeLeavesTheEarlierOneAndNothingElse(@TempDir Path elsewhere) throws IOException {
        Cli.assertRefused(
                Cli.run("report", stepless(elsewhere), "--format", "trace", "--output", keep), "no step record");

        assertThat(keep).hasContent(GOOD);
        assertThat(OptionalFiles.list(folder)).containsExactly(keep);
    }

    @Test
    void noInputIsOverwrittenEvenByAnotherName() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link.json"), keep);

        for (List<Object> words : List.<List<Object>>of(
                List.of("report", "--output", link, keep),
                List.of("report", "--output", link, "--times-from", keep, stepless(folder)),
                List.of("run", "--output", link, "--spec", keep, "true"),
                List.of("run", "--output", link, "cat", keep),
                List.of("ladder", "--output", link, "--family", "f", "cat", keep))) {
            Cli.assertRefused(Cli.run(words.toArray()), "--output would overwrite");
        }
        assertThat(keep).hasContent(GOOD);
    }

    @Test
    void aReadOnlyFileIsNotReplaced() throws IOException {
        Files.setPosixFilePermissions(keep, PosixFilePermissions.fromString("r--r--r--"));

        Cli.assertRefused(Cli.run("report", stepless(folder), "--output", keep), "read-only");

        assertThat(keep).hasContent(GOOD);
    }

    private static Path stepless(Path where) throws IOException {
        return Files.writeString(where.resolve("source.json"), """
                {"formatVersion": 1, "workloads": [{"name": "w", "clock": "host", "families": [
                  {"family": "f", "rows": [{"function": "g", "tiles": 1, "ops": 1, "seconds": 1}]}]}]}
                """);
    }

    private Command.Result recordAndExit(int status) {
        return run(
                "bash", "-c", "printf 'key 0 f g 1\\nrecord 1 5\\n' | \"$0\"; exit " + status, Script.PLAIN.program());
    }

    private Command.Result run(Object... program) {
        return Command.java(Main.class, "run", "--output", keep, "--", List.of(program))
                .env("TTCENSUS_DIR", folder.resolve("segments"))
                .env("TTCENSUS_ROOT", folder)
                .run();
    }
}
