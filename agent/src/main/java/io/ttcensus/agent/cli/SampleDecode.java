package io.ttcensus.agent.cli;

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

    /** With 0 tokens it runs until it is stopped, or this process ends.  */
    static List<String> unpack(TemporaryFolder folder, long tokens) {
        try {
            return List.of(Bundle.writeDemo(folder.path()).toString(), Long.toString(tokens));
        } catch (IOException e) {
            throw cannotStart(e);
        }
    }

    /** Starts it recording into {@code segments}, regardless of the environment. */
    static Process start(TemporaryFolder folder, Path segments) {
        ProcessBuilder program = new ProcessBuilder(unpack(folder, 0)).inheritIO();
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
