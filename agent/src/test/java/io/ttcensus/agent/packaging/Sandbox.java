package io.ttcensus.agent.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;

/** A host of the test's own, which can reach no other. Closing it ends everything that was started there, and empties its folder. */
record Sandbox(Path folder, Command.Running server) implements AutoCloseable {
    static final Path DECODE = TestData.project("agent/src/test/c/runtime/counted.c");
    private static final Path SCRIPT = TestData.project("agent/src/test/sh/sandbox");

    /** An archive of a small Debian. It skips the test where there can be no sandbox. */
    static Path debian() {
        Command may = Command.of(
                "bash", "-c", ". \"$0\" && may_make_containers", TestData.project("scripts/package-tools.sh"));
        assumeTrue(may.run().status() == 0, "this user may not make namespaces and cgroups");
        return WheelTests.given("ttcensus.debian");
    }

    static Sandbox in(Path folder) {
        Command.Running server = Command.of(SCRIPT, "serve", folder).start();
        eventually(() -> assertThat(server.out()).as(server::err).contains("ready"));
        return new Sandbox(folder, server);
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(200))
                .untilAsserted(assertion);
    }

    /** Ends {@link #DECODE}, and returns its own count of its steps. */
    static double stepsOf(Command.Running decode) {
        return Double.parseDouble(decode.finish().succeeded().out());
    }

    Command command(Object... words) {
        return Command.of(SCRIPT, "enter", folder, List.of(words));
    }

    @Override
    public void close() {
        server.finish().succeeded();
        // JUnit would log each of a root file system's absolute links.
        Command.of("find", folder, "-xdev", "-mindepth", 1, "-delete").run().succeeded();
    }
}
