package io.ttcensus.agent.cli;

import io.ttcensus.agent.cli.run.Child;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TemporaryFolder;
import io.ttcensus.bindings.sdk.Bundle;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The bundled sample decode program. */
final class SampleDecode {
    private SampleDecode() {}

    /** With 0 tokens it runs until it is stopped, or this process ends. Its workload is "demo" unless that is set. */
    static ProcessBuilder unpack(TemporaryFolder folder, long tokens) {
        try {
            ProcessBuilder program =
                    Child.of(List.of(Bundle.writeDemo(folder.path()).toString(), Long.toString(tokens)));
            program.environment().putIfAbsent("TTCENSUS_WORKLOAD", "demo");
            return program;
        } catch (IOException e) {
            throw cannotStart(e);
        }
    }

    /** Starts it recording into {@code segments}, regardless of the environment. */
    static Process start(TemporaryFolder folder, Path segments) {
        ProcessBuilder program = unpack(folder, 0);
        program.environment().remove("TTCENSUS_DISABLE");
        program.environment().putAll(Map.of("TTCENSUS_WORKLOAD", "demo", "TTCENSUS_DIR", segments.toString()));
        try {
            return program.start();
        } catch (IOException e) {
            throw cannotStart(e);
        }
    }

    private static BadInputException cannotStart(IOException cause) {
        return BadInputException.cannot(
                "start the sample decode",
                cause,
                "set TTCENSUS_JAVA_OPTS=-Djava.io.tmpdir=DIR to a folder that is not mounted noexec");
    }
}
