package io.ttcensus.cli;

import io.ttcensus.bundle.Bundle;
import io.ttcensus.input.BadInputException;
import io.ttcensus.input.TemporaryFolder;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/** Starts the bundled sample decode program. */
final class SampleDecode {
    private SampleDecode() {}

    /** With 0 tokens it runs until it is stopped, or this process ends. Its workload is "demo" unless that is set. */
    static Process start(TemporaryFolder folder, long tokens, Consumer<Map<String, String>> environment) {
        try {
            ProcessBuilder builder =
                    new ProcessBuilder(Bundle.writeDemo(folder.path()).toString(), Long.toString(tokens)).inheritIO();
            environment.accept(builder.environment());
            builder.environment().putIfAbsent("TTCENSUS_WORKLOAD", "demo");
            return builder.start();
        } catch (IOException e) {
            throw BadInputException.cannot(
                    "start the sample decode",
                    e,
                    "set TTCENSUS_JAVA_OPTS=-Djava.io.tmpdir=DIR to a folder that allows programs");
        }
    }
}
