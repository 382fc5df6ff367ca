package io.ttcensus.agent.packaging;

import static io.ttcensus.agent.packaging.Sandbox.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.bindings.sdk.Bundle;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Builds the Dockerfile, and runs the image alone and with Compose. */
@Tag("long")
@Timeout(600)
class ContainersTest {
    private static final String FOLDER = "/dev/shm/ttcensus";
    private static final String AGENT = "ttcensus-agent-1";

    @TempDir
    static Path work;

    private static Sandbox sandbox;
    private static Podman podman;
    private static Path programs;

    @BeforeAll
    @Timeout(1200)
    static void buildFromACheckoutThatOthersCannotRead() throws IOException {
        Path debian = Sandbox.debian();
        sandbox = Sandbox.in(work);
        podman = Podman.start(sandbox, debian);
        Path checkout = Files.createDirectory(work.resolve("checkout"));
        podman.run(
                "bash",
                "-ec",
                "tar -c -C \"$0\" --exclude=target --exclude=.git . | tar -x -C \"$1\"; chmod -R o= \"$1\"",
                TestData.project(""),
                checkout);
        podman.build(
                checkout,
                List.of("--volume", System.getProperty("localRepository") + ":/root/.m2/repository:O"),
                List.of("--tag=ttcensus", "--tag=ttcensus-agent", "--tag=ttcensus-demo"));

        programs = Files.createDirectory(work.resolve("programs"));
        Bundle.writeSdk(programs.resolve("sdk"));
        Command.of(
                        "bash",
                        "-ec",
                        "cc \"$0\" -Isdk/include sdk/lib/libttcensus.a -pthread -o decode; chmod 755 . decode",
                        Sandbox.DECODE)
                .in(programs)
                .run()
                .succeeded();
        Files.writeString(work.resolve("no-cards.yml"), "services: {agent: {devices: !reset []}}\n");
    }

    @AfterEach
    void stop() {
        compose("*", "down", "--timeout=10", "--volumes");
        podman.run("podman", "rm", "--all", "--force");
        podman.run("podman", "volume", "prune", "--force");
        podman.run("rm", "-rf", FOLDER);
    }

    @AfterAll
    static void leave() {
        if (sandbox != null) {
            sandbox.close();
        }
    }

    private static void compose(String profile, Object... arguments) {
        podman.run(
                "docker-compose",
                "-f",
                TestData.project("docker-compose.yml"),
                "-f",
                work.resolve("no-cards.yml"),
                "--profile",
                profile,
                List.of(arguments));
    }

    /** There is no stand-in for Grafana. */
    private static void up(String profile, Object... services) {
        compose(profile, "up", "--detach", "--pull=never", "--no-build", List.of(services));
    }

    private static String get(String address) {
        return podman.run("curl", "-sS", "--noproxy", "*", "127.0.0.1:" + address);
    }

    private static Scrape scrape() {
        return new Scrape(get("10400/metrics"));
    }

    private static double inPrometheus(String query) {
        return Cli.parse(get("9090/api/v1/query?query=" + query))
                .at("/data/result/0/value/1")
                .asDouble(-1);
    }

    private static Command.Running decodeInAContainer() {
        return podman.command(
                        List.of("podman", "run", "--rm", "--interactive", "--network=none", "--user=1234"),
                        List.of(
                                "-v",
                                FOLDER + ":" + FOLDER,
                                "-v",
                                programs + ":/programs",
                                "localhost/debian",
                                "/programs/decode"))
                .start();
    }

    private static Command.Running decodeOnTheHost() {
        return podman.command(
                        "env", "-C", programs, "setpriv", "--reuid=1234", "--regid=1234", "--clear-groups", "./decode")
                .start();
    }

    private static void assertCountedAndRemoved(double steps) {
        eventually(() -> {
            assertThat(podman.run("ls", FOLDER)).isEmpty();
            assertThat(scrape().sum("descriptors_total") + scrape().sum("dropped_samples_total"))
                    .isEqualTo(steps);
        });
    }

    @Test
    void theDemoReachesPrometheus() {
        up("demo", "demo", "prometheus");

        eventually(() -> assertThat(inPrometheus("ttcensus_tokens_total")).isPositive());
        podman.run("podman", "healthcheck", "run", "ttcensus-demo-1");
    }

    @Test
    void countsAreExactWhoeverMadeTheFolderAndThroughANewContainer() {
        double all;
        try (Command.Running first = decodeOnTheHost()) {
            eventually(() -> assertThat(podman.run("stat", "-c", "%u", FOLDER)).isEqualTo("1234\n"));
            up("cards", "agent", "prometheus");
            all = Sandbox.stepsOf(first);
        }
        assertCountedAndRemoved(all);

        try (Command.Running decode = decodeInAContainer()) {
            double ended = all;
            eventually(() -> assertThat(scrape().sum("descriptors_total")).isGreaterThan(ended));
            compose(
                    "cards",
                    "up",
                    "--detach",
                    "--pull=never",
                    "--no-build",
                    "--timeout=10",
                    "--force-recreate",
                    "agent");
            all += Sandbox.stepsOf(decode);
        }
        assertCountedAndRemoved(all);
        assertThat(scrape().value("descriptors_total")).isEqualTo(all);
        double expected = all;
        eventually(() -> assertThat(inPrometheus("ttcensus_descriptors_total")).isEqualTo(expected));

        String pid = podman.run("podman", "inspect", "--format={{.State.Pid}}", AGENT)
                .strip();
        assertThat(podman.run("cat", "/proc/" + pid + "/status"))
                .contains("Name:\tjava", "Uid:\t10400\t10400\t10400", "CapPrm:\t0000000000000000", "NoNewPrivs:\t1");
        assertThat(Cli.parse(podman.run("podman", "exec", AGENT, "ttcensus", "report", "--format=json"))
                        .findValuesAsString("host"))
                .containsExactly(podman.run("uname", "-n").strip());
        JsonNode findings = Cli.parse(podman.run("podman", "exec", AGENT, "ttcensus", "doctor", "--format=json"))
                .path("findings");
        assertThat(Cli.find(findings, "check", "remove-ipc").toString()).contains("warning", "cannot see");
    }

    @Test
    void aFolderThatWasMadeForRootIsTakenOverOrElseTheAgentIsNotReady() throws IOException {
        // As Docker does for a mount whose source is missing.
        podman.run("mkdir", "-m", "755", FOLDER);
        try (Command.Running decode = decodeInAContainer()) {
            eventually(() -> assertThat(decode.err()).contains("not recording"));
            podman.run(
                    List.of("podman", "run", "--detach", "--name=plain", "--network=none", "-v", "/dev/shm:/dev/shm"),
                    List.of("-e", "TTCENSUS_JAVA_OPTS=-Xmx64m", "ttcensus"));
            eventually(() -> assertThat(podman.command("podman", "exec", "plain", "/opt/ttcensus/container/health")
                            .run())
                    .matches(result -> result.status() == 1 && result.out().contains("cannot be read or written")));
            assertThat(podman.command("podman", "logs", "plain").run().err()).contains("only root may write there");
            assertThat(podman.run("podman", "exec", "plain", "curl", "-s", "127.0.0.1:10400/metrics"))
                    .containsPattern("jvm_memory_max_bytes.* 6.7108864E7");
            podman.run("podman", "stop", "plain");

            podman.run("bash", "-c", guidesCommand().replace("docker", "podman").replaceFirst("--device \\S+", ""));
            eventually(() -> assertThat(scrape().sum("descriptors_total")).isPositive());
            podman.run("podman", "healthcheck", "run", "ttcensus");
            assertCountedAndRemoved(Sandbox.stepsOf(decode));
        }
    }

    private static String guidesCommand() throws IOException {
        return Pattern.compile("(?s)docker run -d .*?[^\\\\]\n")
                .matcher(Files.readString(TestData.project("docs/guides/installing.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }
}
