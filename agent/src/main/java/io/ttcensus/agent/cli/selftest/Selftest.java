package io.ttcensus.agent.cli.selftest;

import io.ttcensus.agent.cli.run.Child;
import io.ttcensus.agent.cli.run.Recording;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.io.TemporaryFolder;
import io.ttcensus.bindings.posix.Environment;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Workload;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** Runs the worker with the probe on and again with it off, in a folder that no agent reads. */
public final class Selftest {
    private Selftest() {}

    /** {@code minTime} is how long each kernel runs at each width. */
    public static Findings run(Duration minTime) {
        try (TemporaryFolder folder = TemporaryFolder.create();
                Recording recording = new Recording(folder.path().resolve("segments"))) {
            Worker.Output on = work(recording, minTime, false);
            Worker.Output off = work(recording, Duration.ZERO, true);
            Workload census = recording
                    .read(Child.Exit.FINISHED)
                    .census()
                    .workload(Worker.WORKLOAD)
                    .orElse(Workload.of(Worker.WORKLOAD, Clock.HOST, Map.of(), Steps.NONE));
            return new Findings(on.trials(), off.trials(), census, on.bracketNanos() / 1e9);
        } catch (IOException e) {
            throw BadInputException.cannot("run the kernels", e, "see the lines above, if there are any");
        }
    }

    private static Worker.Output work(Recording recording, Duration minTime, boolean probeOff) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-Xlog:disable",
                        "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Worker.class.getName(),
                        Long.toString(minTime.toNanos()))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().keySet().removeIf(name -> name.startsWith("TTCENSUS_"));
        builder.environment().put("TTCENSUS_DISABLE", probeOff ? "1" : "0");
        Environment joined = new Environment();
        recording.join(joined);
        builder.environment().putAll(joined.toMap());
        Process worker = builder.start();
        String output = new String(worker.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (worker.onExit().join().exitValue() != 0) {
            throw new IOException("their process ended with status " + worker.exitValue());
        }
        return Json.read(new StringReader(output), Worker.Output.class);
    }
}
