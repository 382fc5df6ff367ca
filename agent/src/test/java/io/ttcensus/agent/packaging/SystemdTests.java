package io.ttcensus.agent.packaging;

import static io.ttcensus.agent.packaging.Sandbox.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.io.EnvironmentFile;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The .deb on a Debian that a real systemd has booted. {@link PackagesTest} builds it, and runs this with its own. */
abstract class SystemdTests {
    private static final String AS_USER = "setpriv --reuid alice --regid alice --clear-groups ";
    private static final String SETTINGS = "/etc/default/ttcensus";

    private Sandbox sandbox;
    private Path root;
    private String init;

    abstract Path deb();

    @BeforeEach
    void boot(@TempDir Path folder) throws IOException {
        Path debian = Sandbox.debian();
        root = Files.createDirectory(folder.resolve("root"));
        Command.of("tar", "-xf", debian, "-C", root, "--exclude=./dev/*").run().succeeded();
        sandbox = Sandbox.in(folder);
        String options =
                "--register=no --keep-unit --private-network --link-journal=no --resolv-conf=off --console=passive";
        sandbox.command(
                        "bash",
                        "-c",
                        "echo $$ >/run/nspawn.pid; exec systemd-nspawn -D \"$0\" -M guest --boot " + options,
                        root)
                .start();
        eventually(() -> {
            init = sandbox.command("bash", "-c", "pid=$(</run/nspawn.pid); cat /proc/$pid/task/$pid/children")
                    .run()
                    .out()
                    .strip();
            assertThat(guest("systemctl is-system-running").run().out()).matches("(running|degraded)\n");
        });
    }

    @AfterEach
    void halt() {
        if (sandbox != null) {
            sandbox.close();
        }
    }

    private Command guest(String script) {
        return sandbox.command(
                List.of("nsenter", "--target", init, "--all"),
                List.of("env", "-i", "PATH=/usr/sbin:/usr/bin", "bash", "-ec", script));
    }

    private String run(String script) {
        return guest(script).run().succeeded().out();
    }

    private String unit(String property) {
        return run("systemctl show --value -p " + property + " ttcensus").strip();
    }

    private Scrape scrape(int port) {
        return new Scrape(run("curl -sSf 127.0.0.1:" + port + "/metrics"));
    }

    @Test
    @Timeout(600)
    void aDecodeIsCountedExactlyFromTheInstallationToThePurge() throws IOException {
        // Give -Dttcensus.earlierDeb=FILE to upgrade from a release, and not from the same files.
        Files.copy(
                Optional.ofNullable(System.getProperty("ttcensus.earlierDeb"))
                        .map(Path::of)
                        .orElse(deb()),
                root.resolve("old.deb"));
        Files.copy(deb(), root.resolve("new.deb"));
        Files.copy(Sandbox.DECODE, root.resolve("decode.c"));
        run("""
                useradd alice
                dpkg -i /old.deb
                sdk=/usr/lib/ttcensus/sdk
                cc /decode.c -o /decode -I$sdk/include -L$sdk/lib -Wl,-rpath,$sdk/lib -lttcensus
                PYTHONPATH=$sdk/python python3 -c 'import ttcensus'
                test -d $sdk/python/ttcensus/__pycache__
                """);
        double ended = Sandbox.stepsOf(guest(AS_USER + "/decode").start());

        double all;
        try (Command.Running decode = guest(AS_USER + "/decode").start()) {
            eventually(() -> assertThat(scrape(10400).sum("steps_total")).isGreaterThan(ended));
            anUpgradeRestartsTheAgentAndKeepsItsSettings();
            aBadSettingFailsOnceAndVisibly();
            aSignalIsFollowedByARestart("HUP");
            aSignalIsFollowedByARestart("KILL");
            all = ended + Sandbox.stepsOf(decode);
        }

        eventually(() -> assertThat(run("ls /dev/shm/ttcensus")).isEmpty());
        run("systemctl restart ttcensus");
        assertThat(scrape(10500).value("steps_total")).isEqualTo(all);
        assertThat(scrape(10500).value("descriptors_total")).isEqualTo(all);
        anyUsersCommandsFindTheService(all);
        itsSettingsAreReadAsSystemdReadsThem();

        run("PYTHONPATH=/usr/lib/ttcensus/sdk/python python3 -c 'import ttcensus'; dpkg --purge ttcensus");
        assertThat(run("find /etc /run /usr /var -name '*ttcensus*'")).isEmpty();
        assertThat(unit("ActiveState")).isEqualTo("inactive");
    }

    private void anUpgradeRestartsTheAgentAndKeepsItsSettings() {
        String before = unit("MainPID");
        run("echo TTCENSUS_LISTEN=127.0.0.1:10500 >>" + SETTINGS + "; dpkg --force-confold -i /new.deb");

        assertThat(unit("MainPID")).isNotIn("0", before);
        assertThat(scrape(10500).values("collector_success")).containsOnly(1.0);
    }

    private void aBadSettingFailsOnceAndVisibly() {
        for (String setting : List.of(
                "TTCENSUS_JAVA_OPTS=-XX:+Misspelt", "TTCENSUS_WEB_CONFIG_FILE=/absent", "TTCENSUS_RETAIN=soon")) {
            Command.Result restart = guest("echo " + setting + " >>" + SETTINGS + "; systemctl restart ttcensus")
                    .run();

            assertThat(restart.status()).isEqualTo(1);
            // While a restart is pending, the unit is "activating".
            assertThat(unit("ActiveState")).isEqualTo("failed");
            run("sed -i '$d' " + SETTINGS);
        }
        assertThat(run("journalctl -u ttcensus")).contains("Misspelt", "/absent", "TTCENSUS_RETAIN");
        assertThat(run("ttcensus doctor")).contains("The service has failed");
        run("systemctl restart ttcensus");
    }

    private void aSignalIsFollowedByARestart(String signal) {
        String before = unit("MainPID");
        run("kill -s " + signal + " " + before);

        eventually(() -> {
            assertThat(unit("MainPID")).isNotIn("0", before);
            assertThat(unit("ActiveState")).isEqualTo("active");
        });
    }

    private void anyUsersCommandsFindTheService(double steps) {
        assertThat(Cli.parse(run(AS_USER + "ttcensus history --format json"))
                        .path("entries")
                        .valueStream()
                        .mapToDouble(entry -> entry.path("steps").asDouble())
                        .sum())
                .isEqualTo(steps);
        assertThat(run(AS_USER + "ttcensus report")).contains("matmul");
        JsonNode findings =
                Cli.parse(run(AS_USER + "ttcensus doctor --format json")).path("findings");
        assertThat(Cli.find(findings, "check", "port").toString()).contains("An agent is serving on 127.0.0.1:10500");
        assertThat(Cli.find(findings, "check", "state").toString())
                .contains("/var/lib/ttcensus belongs to the service");
    }

    private void itsSettingsAreReadAsSystemdReadsThem() throws IOException {
        Path file = Files.copy(TestData.project("agent/src/test/resources/service.env"), root.resolve("service.env"));

        assertThat(EnvironmentFile.parse(Files.readString(file)).entrySet())
                .map(Object::toString)
                .containsExactlyInAnyOrderElementsOf(
                        Arrays.stream(run("systemd-run -q --wait --pipe -p EnvironmentFile=/service.env env -0")
                                        .split("\0"))
                                .filter(entry -> entry.startsWith("X_"))
                                .toList());
    }
}
