package io.ttcensus.agent.adapters;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.bindings.posix.Environment;
import io.ttcensus.bindings.sdk.Bundle;
import io.ttcensus.bindings.sdk.PythonHook;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Runs programs against a written SDK, and reads what they recorded from {@code /metrics}. */
abstract class WithSdk {
    static final Path PYTHON_SOURCES = TestData.project("agent/src/test/python");

    /** Found once, because a version manager's shim takes longer than the programs do. */
    static final String PYTHON = Command.of("python3", "-c", "import sys; print(sys.executable)")
            .run()
            .succeeded()
            .out()
            .strip();

    static Path sdk;

    @TempDir
    Path segments;

    @TempDir
    Path work;

    @BeforeAll
    static void writeSdk(@TempDir Path folder) throws IOException {
        sdk = folder;
        Bundle.writeSdk(sdk);
    }

    Command python(Object pythonPath, Object... arguments) {
        return Command.of(PYTHON, List.of(arguments))
                .in(work)
                .env("PYTHONPATH", pythonPath)
                .env("PYTHONDONTWRITEBYTECODE", "")
                .env("TTCENSUS_DIR", segments);
    }

    /** A path with the package's entry points beside it, as installing it leaves them, and no hook. */
    String asInstalled() throws IOException {
        Path installed = Files.createDirectories(work.resolve("ttcensus-0.dist-info"));
        String project = Files.readString(sdk.resolve("python/pyproject.toml"));
        Files.writeString(
                installed.resolve("entry_points.txt"),
                project.replaceFirst(
                        "(?s).*\\[project.entry-points.\"(.*?)\"]\\n(\\w+) = \"(.*?)\".*", "[$1]\n$2 = $3\n"));
        Files.writeString(installed.resolve("METADATA"), "Name: ttcensus\n");
        return work + ":" + sdk.resolve("python");
    }

    static String hooked(Object pythonPath) {
        Environment environment = Environment.of(Map.of("PYTHONPATH", pythonPath.toString()));
        PythonHook.switchOn(sdk, environment);
        return environment.toMap().get("PYTHONPATH");
    }

    /** One workload of the JSON report. */
    JsonNode report(String workload) {
        try (Agent agent = Agents.start(segments)) {
            return Cli.find(Cli.report(agent.url()).path("workloads"), "name", workload);
        }
    }

    Scrape scrape() {
        try (Agent agent = Agents.start(segments)) {
            return Scrape.of(agent.url());
        }
    }
}
