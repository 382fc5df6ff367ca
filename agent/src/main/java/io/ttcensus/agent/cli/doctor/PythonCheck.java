package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.io.TemporaryFolder;
import io.ttcensus.bindings.sdk.Bundle;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** How ops would be timed under a given Python. It asks the ttcensus package, which makes that choice at run time. */
final class PythonCheck {
    private static final Duration TIMEOUT = Duration.ofSeconds(90);

    record Answer(String times, String remedy, boolean plugin) {}

    private PythonCheck() {}

    static List<Finding> examine(String python, Map<String, String> environment) {
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Bundle.writeSdk(folder.path());
            Path output = folder.path().resolve("output");
            ProcessBuilder builder = new ProcessBuilder(python, "-B", "-m", "ttcensus._doctor")
                    .redirectOutput(output.toFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            builder.environment().putAll(environment);
            builder.environment()
                    .merge(
                            "PYTHONPATH",
                            folder.path().resolve("python").toString(),
                            (given, own) -> given.isEmpty() ? own : own + ":" + given);
            Process process = builder.start();
            if (!process.waitFor(TIMEOUT) || process.exitValue() != 0) {
                process.destroyForcibly();
                return List.of(Finding.failure(
                        python + " failed or timed out while inspecting ttnn",
                        "check that it is Python 3.8 or later, and that \"import ttnn\" works in it"));
            }
            return judge(
                    python,
                    Json.read(
                            new StringReader(OptionalFiles.text(output)
                                    .orElse("")
                                    .lines()
                                    .reduce("", (_, last) -> last)),
                            Answer.class));
        } catch (IOException | BadJsonException e) {
            return List.of(Finding.failure(
                    "cannot ask " + python + " (" + e.getMessage() + ")",
                    "give --python the path of the Python that runs the model"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return List.of();
        }
    }

    private static List<Finding> judge(String python, Answer answer) {
        String times = "The source of times in " + python + " is " + answer.times;
        return List.of(
                answer.remedy.isEmpty()
                        ? Finding.ok(times)
                        : Finding.warning(times, answer.remedy.replaceFirst("\\.$", "")),
                answer.plugin
                        ? Finding.ok("The wheel is installed there, so vLLM will load it")
                        : Finding.warning(
                                "The wheel is not installed there, so vLLM will not load it",
                                "install it, or start the program with \"ttcensus run\""));
    }
}
