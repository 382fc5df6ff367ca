package io.ttcensus.agent.source.attach;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The decode loop that knows nothing of ttcensus, and its runtime. */
public final class Unprobed {
    static final Path PROJECT = Path.of(System.getProperty("ttcensus.project"));
    static final Path SOURCES = PROJECT.resolve("agent/src/test/c/unprobed");
    static final Path SPEC = SOURCES.resolve("spec.json");

    private Unprobed() {}

    /** A position-independent "decode" that has its runtime in "libcard.so". */
    static Path withLibrary(Path folder) {
        compile(folder.resolve("libcard.so"), "-shared", "-fPIC", SOURCES.resolve("card.c"));
        return compile(
                folder.resolve("decode"),
                List.of("-pie", "-fPIE", SOURCES.resolve("decode.c"), "-L" + folder, "-lcard", "-Wl,-rpath,$ORIGIN"));
    }

    /** One file, at a fixed address. */
    static Path alone(Path file, Object... flags) {
        return compile(file, "-no-pie", SOURCES.resolve("decode.c"), SOURCES.resolve("card.c"), List.of(flags));
    }

    static Path compile(Path file, Object... words) {
        Command.of("cc", "-O0", "-pthread", "-o", file, List.of(words)).run().succeeded();
        return file;
    }

    /** Asks the kernel, and not the code under test. */
    public static void assumeUprobes() throws IOException {
        assumeTrue("amd64".equals(System.getProperty("os.arch")), "uprobes are supported on x86-64 only");
        assumeTrue(Files.exists(Path.of("/sys/bus/event_source/devices/uprobe")), "this kernel has no uprobes");
        Command.Result tracefs = Command.of(
                        "unshare",
                        "--mount",
                        "sh",
                        "-c",
                        "cd /sys/kernel; [ -e tracing/uprobe_events ] || mount -t tracefs none tracing;"
                                + " head -c 0 tracing/uprobe_events")
                .run();
        assumeTrue(tracefs.status() == 0, "this user may not define uprobes: " + tracefs.err());
    }

    /** Gives the loop one command, and waits until it is done. */
    static void tell(Command.Running decode, String command) {
        long before = decode.out().lines().count();
        decode.send(command + "\n");
        waitFor(decode, () -> decode.out().lines().count() > before);
    }

    public static void waitFor(Command.Running process, BooleanSupplier condition) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(10))
                .failFast(() -> assertThat(process.process().isAlive())
                        .as(process.err())
                        .isTrue())
                .until(condition::getAsBoolean);
    }
}
