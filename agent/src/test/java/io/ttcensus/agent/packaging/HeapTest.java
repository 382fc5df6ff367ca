package io.ttcensus.agent.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** G1 spends several idle periods on mixed collections before it marks again, so the shipped period runs ten times as fast. */
@Tag("long")
class HeapTest {
    @Test
    void theAgentGivesBackWhatSurvivedForAWhileAndThenDied(@TempDir Path folder) throws IOException {
        Path options = folder.resolve("jvm.options");
        Files.writeString(
                options,
                Files.readString(TestData.project("packaging/jvm.options"))
                        .replaceFirst("(G1PeriodicGCInterval=\\d+)0", "$1"));
        Path segments = Files.createDirectory(folder.resolve("segments"));
        try (Command.Running agent = Command.of(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        List.of("@" + options, "-Xmx1g"),
                        List.of("--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path")),
                        HeapTest.class.getName(),
                        "serve",
                        "--listen",
                        "127.0.0.1:0",
                        "--dir",
                        segments,
                        "--root",
                        folder)
                .start()) {
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(agent.out())
                            .as("the heap's MiB, after 300 MB have passed through it")
                            .containsPattern("(?m)^[1-6]\\d$"));
        }
    }

    /** The agent, beside a thread whose arrays each outlive a young collection. Only 8 MB are ever alive. */
    public static void main(String[] arguments) {
        Thread.ofPlatform().daemon().start(() -> {
            while (Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().equals("cards"))) {
                LockSupport.parkNanos(10_000_000);
            }
            byte[][] alive = new byte[8000][];
            for (int i = 0; i < 300_000; i++) {
                alive[i % alive.length] = new byte[1000];
            }
            while (true) {
                System.out.println(Runtime.getRuntime().totalMemory() >> 20);
                LockSupport.parkNanos(100_000_000);
            }
        });
        Main.main(arguments);
    }
}
