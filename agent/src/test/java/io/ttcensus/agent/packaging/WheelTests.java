package io.ttcensus.agent.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.agent.source.attach.Unprobed;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The wheel beside real programs. {@link PackagesTest} builds it, and runs these with its own. */
abstract class WheelTests {
    static Path wheel;
    static Path unpacked;
    static Path pathWithoutJava;

    static Path given(String property) {
        String path = System.getProperty(property);
        assumeTrue(path != null, "scripts/test-long installs this, and sets " + property);
        return Path.of(path);
    }

    /** A new environment that sees the base's packages and has the wheel, with no Java, compiler or PYTHONPATH. */
    private static Command withTheWheel(Path base, Path folder, Object... arguments) {
        Path python = folder.resolve("venv/bin/python");
        if (!Files.exists(python)) {
            Command.of(base, "-m", "venv", "--system-site-packages", "--without-pip", folder.resolve("venv"))
                    .run()
                    .succeeded();
            Command.of(python, "-m", "pip", "install", "--no-index", wheel)
                    .run()
                    .succeeded();
        }
        return Command.of(
                        "env",
                        "-i",
                        "PATH=" + pathWithoutJava,
                        "HOME=" + folder,
                        "TTCENSUS_DIR=" + folder.resolve("segments"),
                        "TT_METAL_HOME=" + base.resolveSibling("../libexec/tt-metalium"),
                        python,
                        "-B",
                        List.of(arguments))
                .in(folder);
    }

    private static Scrape recordedIn(Path folder) {
        try (Agent agent = Agents.start(folder.resolve("segments"))) {
            return Scrape.of(agent.url());
        }
    }

    @Test
    void theWheelAloneWatchesAWorkerOnTheOldestPython(@TempDir Path folder) {
        withTheWheel(
                        given("ttcensus.oldestPython"),
                        folder,
                        TestData.project("agent/src/test/python/run_vllm_api_server.py"))
                .run()
                .succeeded();

        assertThat(recordedIn(folder).value("tokens_total", "workload=Llama-3.1-8B"))
                .isEqualTo(480);
    }

    @Test
    void besideARealVllmTheTokensAndTheLatencyAreTheServersAndTheClients(@TempDir Path folder) throws IOException {
        Path python = given("ttcensus.vllm").resolve("bin/python");
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (Agent agent = Agents.start(folder.resolve("segments"));
                Command.Running server = withTheWheel(
                                python, folder, TestData.project("agent/src/test/python/real/vllm_server.py"), port)
                        .start()) {
            await().atMost(Duration.ofMinutes(4))
                    .until(() -> (server.out() + server.err()).contains("Application startup complete")
                            || !server.process().isAlive());
            Command.Result check = Command.of(
                            TestData.project("scripts/check_latency.py"),
                            "127.0.0.1:" + port,
                            "--agent",
                            agent.url(),
                            "--seconds",
                            15)
                    .run();
            server.process().destroy();

            assertThat(check.succeeded().out()).as(server.err()).contains("delivered tokens", "behind prefills");
            assertThat(Cli.find(Cli.report(agent.url()).path("workloads"), "name", "sleeper")
                            .at("/interTokenLatency/longest/0/phase")
                            .asString())
                    .isEqualTo("prefill");
            assertThat(server.finish().err()).doesNotContain("ttcensus: ");
        }
    }

    /** As in the server's image, the environment is not on the PATH. */
    @Test
    void theGuidesDockerfileInstallsTheWheelIntoTheServersPython(@TempDir Path environment) throws IOException {
        Command.of(given("ttcensus.oldestPython"), "-m", "venv", environment)
                .run()
                .succeeded();
        String install = Files.readAllLines(TestData.project("docs/guides/ttnn.md")).stream()
                .filter(line -> line.startsWith("RUN "))
                .findFirst()
                .orElseThrow()
                .substring("RUN ".length())
                .replace("/tmp/", "./");

        Command.of(
                        "env",
                        "-i",
                        "PATH=" + pathWithoutJava,
                        "PYTHON_ENV_DIR=" + environment,
                        "PIP_NO_INDEX=1",
                        "/bin/sh",
                        "-c",
                        install)
                .in(wheel.resolveSibling("."))
                .run()
                .succeeded();

        Command.of(environment.resolve("bin/python"), "-I", "-c", "import ttcensus")
                .run()
                .succeeded();
    }

    @Test
    void besideARealTtnnHookedCallsGiveTheSameResultsAndTheStandInAgrees(@TempDir Path folder) {
        Path python = given("ttcensus.ttnn").resolve("bin/python");
        Path program = TestData.project("agent/src/test/python/real/without_a_card.py");

        String plain = withTheWheel(python, folder, program, "results")
                .run()
                .succeeded()
                .out();
        Command.Result hooked =
                withTheWheel(python, folder, program, "results", "hooked").run().succeeded();

        assertThat(hooked.out().lines().filter(line -> line.startsWith("result")))
                .hasSizeGreaterThan(5)
                .containsExactlyElementsOf(
                        plain.lines().filter(line -> line.startsWith("result")).toList());
        assertThat(hooked.err().lines().filter(line -> line.startsWith("ttcensus")))
                .satisfiesExactly(
                        first -> assertThat(first).contains("no real-time profiler"),
                        second -> assertThat(second).contains("ops are named after their Python calls"));
        // The call before the first step is in a workload of its own, which comes second.
        Scrape recorded = recordedIn(folder);
        assertThat(recorded.values("tokens_total")).containsExactly(3.0 * 5, 0.0);
        assertThat(recorded.values("untimed_descriptors_total", "family=Matmul", "tiles=4"))
                .containsExactly(5.0, 1.0);
        withTheWheel(python, folder, program, "agreement").run().succeeded();
    }

    @Test
    void theSpecForTtMetalFindsItsFunctionsInTheRealLibrary(@TempDir Path folder) throws IOException {
        Unprobed.assumeUprobes();
        Path python = given("ttcensus.ttnn").resolve("bin/python");

        try (Command.Running program = withTheWheel(
                        python, folder, "-c", "import ttnn; print('ready', flush=True); input()")
                .start()) {
            Unprobed.waitFor(program, () -> program.out().contains("ready"));
            try (Command.Running attach = Command.of(
                            unpacked.resolve("bin/ttcensus"),
                            "attach",
                            "--pid",
                            program.process().pid(),
                            "--spec",
                            unpacked.resolve("share/ttcensus/examples/tt_metal.json"))
                    .env("TTCENSUS_DIR", folder)
                    .start()) {
                Unprobed.waitFor(attach, () -> attach.err().contains("Ctrl-C detaches"));

                assertThat(attach.err()).contains("attached 3 probes");
                program.send("\n").finish().succeeded();
            }
        }
    }
}
