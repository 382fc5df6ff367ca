package io.ttcensus.agent.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Launchers;
import io.ttcensus.agent.source.attach.Unprobed;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A program, and the shell around it, behave the same with run and ladder as without. */
@Tag("long")
class TransparencyTest {
    private static Launchers launchers;

    @TempDir
    Path segments;

    @TempDir
    Path folder;

    @BeforeAll
    static void layOut(@TempDir Path home) throws IOException {
        launchers = Launchers.in(home);
    }

    @Test
    void fromACheckoutTheEnvironmentIsKeptByteForByte() throws IOException {
        Launchers.assertRunKeepsTheEnvironment(launchers.ofCheckout(), folder);
    }

    @Test
    void fromAPackageTheEnvironmentIsKeptByteForByte() throws IOException {
        Launchers.assertRunKeepsTheEnvironment(launchers.ofPackage(), folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "ladder --family f"})
    void aScriptGetsTheUsersDescriptorsAndVariablesAndNoOthers(String command) throws IOException {
        Path script = Files.writeString(folder.resolve("script"), "{ cat $1; echo $jar; ls /proc/self/fd; } >&7\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        String rest = " ./script <(echo x) <&- 7>";

        shell("export jar=mine; env" + rest + "alone; \"$0\" " + command + rest + "under")
                .run();

        assertThat(folder.resolve("alone")).content().startsWith("x\nmine\n");
        assertThat(folder.resolve("under")).hasSameTextualContentAs(folder.resolve("alone"));
    }

    @ParameterizedTest
    @CsvSource({"run, 2 clean descriptors", "ladder --family f, depth 1"})
    void controlCStopsAShellsLoop(String command, String output) {
        try (Command.Running loop = shell("for i in 1 2; do \"$0\" " + command + " \"$1\" 2>&1; echo went on; done")
                .start()) {
            loop.send("key 0 f g 1\nrecord 1 2\nworkload w NULL\n");
            Unprobed.waitFor(loop, () -> loop.out().lines().anyMatch("0"::equals));

            interrupt(-loop.process().pid());

            assertThat(loop.awaitExit().status()).isEqualTo(130);
            assertThat(loop.out()).contains(output).doesNotContain("went on");
            assertThat(segments).isDirectoryNotContaining("glob:**/.run-*");
        }
    }

    @Test
    void aProgramThatHandlesControlCKeepsItsStatusAndTheShellGoesOn() {
        String program = "'trap \"exit 130\" INT; echo ready; while :; do sleep 0.05; done'";
        try (Command.Running shell = shell("\"$0\" run bash -c " + program + "; echo went on after $?")
                .start()) {
            Unprobed.waitFor(shell, () -> shell.out().contains("ready"));

            // The program's SIGINT comes through run, so that run is known to have seen its own in time.
            long run = shell.process().children().findFirst().orElseThrow().pid();
            interrupt(shell.process().pid(), run);

            assertThat(shell.finish().succeeded().out()).endsWith("went on after 130\n");
        }
    }

    @Test
    void theReportSaysThatADaemonIsLeftEvenBeforeItRecords() {
        String daemon =
                "echo $'key 0 f g 1\\nrecord 1 1' | \"$0\"; setsid --fork bash -c 'read -r; exec \"$0\"' \"$0\"";
        try (Command.Running shell = shell(
                        "\"$0\" run --output report.json bash -c \"$2\" \"$1\"; echo ended; read -r", daemon)
                .start()) {
            Unprobed.waitFor(shell, () -> shell.out().contains("ended"));

            assertThat(Cli.report(folder.resolve("report.json"))
                            .at("/source/warnings")
                            .toString())
                    .contains("may still be recording");
            shell.finish();
        }
    }

    @Test
    void aReaderOfTheOutputIsNoProcessOfTheRun() {
        assertThat(shell("exec 7> >(cat); exec \"$0\" run true")
                        .run()
                        .succeeded()
                        .err())
                .contains("recorded nothing")
                .doesNotContain("still running");
    }

    @Test
    void theNextRunRemovesTheFoldersOfAKilledRunAndNoOthers() throws IOException {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Files.createDirectory(temporary.resolve("ttcensus-temporary-notes"));
        List<String> options = List.of("-Djava.io.tmpdir=" + temporary);
        Command waiting = inFolders(Command.java(options, Main.class, "run", "sh", "-c", "echo ready; read line"));
        try (Command.Running killed = waiting.start();
                Command.Running alive = waiting.start()) {
            Unprobed.waitFor(killed, () -> killed.out().contains("ready"));
            Unprobed.waitFor(alive, () -> alive.out().contains("ready"));
            killed.signal("KILL");
            killed.awaitExit();
            assertThat(temporary.toFile().list()).hasSize(3);

            inFolders(Command.java(options, Main.class, "run", "true")).run().succeeded();

            assertThat(temporary.toFile().list()).hasSize(2);
            assertThat(segments.toFile().list()).hasSize(1);
            alive.send("\n").finish().succeeded();
        }
        assertThat(temporary.toFile().list()).containsExactly("ttcensus-temporary-notes");
        assertThat(segments).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({
        "chmod u+s, run, is setuid",
        "chmod g+s, ladder --family f, is setgid",
        "setcap cap_ipc_lock+ep, run, has file capabilities"
    })
    void aPrivilegedProgramIsNamedAsTheReasonForAnEmptyReport(String grant, String command, String reason) {
        // The probe of such a program writes to the default folder, so that is replaced by a private one.
        String setUp = "mount -t tmpfs none /dev/shm && cp \"$1\" /dev/shm/decode && " + grant + " /dev/shm/decode";
        List<String> isolated = List.of("unshare", "--mount", "bash", "-c");
        List<Object> arguments = List.of(launchers.ofPackage(), Script.PLAIN.program());
        String asNobody = " && setpriv --reuid 65534 --regid 65534 --clear-groups --inh-caps +dac_override"
                + " --ambient-caps +dac_override --securebits +no_setuid_fixup ";
        assumeTrue(
                Command.of(isolated, setUp + asNobody + "true", arguments).run().status() == 0,
                "only root may act as two users");

        Command.Result result = inFolders(Command.of(
                        isolated,
                        setUp + asNobody + "\"$0\" " + command + " /dev/shm/decode <<<$'key 0 f g 1\\nrecord 1 1'",
                        arguments))
                .run();

        assertThat(result.err()).contains("/dev/shm/decode " + reason + ", so its probe ignores the run's variables");
    }

    /** A script in a process group of its own, with the launcher as $0 and a program with the probe as $1. */
    private Command shell(String script, Object... more) {
        return inFolders(Command.of(
                "setsid", "bash", "-c", script, launchers.ofPackage(), Script.PLAIN.program(), List.of(more)));
    }

    private Command inFolders(Command command) {
        return command.in(folder).env("TTCENSUS_DIR", segments).env("TTCENSUS_ROOT", folder);
    }

    /** A negative number names a process group. */
    private static void interrupt(Long... pids) {
        Command.of("bash", "-c", "kill -INT -- $*", "-", List.of(pids)).run().succeeded();
    }
}
