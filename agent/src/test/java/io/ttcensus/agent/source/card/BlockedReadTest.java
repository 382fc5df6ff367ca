package io.ttcensus.agent.source.card;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.census.model.CardFault;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlockedReadTest {
    @Test
    void aBlockedCardGoesStaleAloneOnOneThreadAndRecovers(@TempDir Path root) throws IOException {
        try (Rig rig = new Rig("healthy", root, false, Duration.ofMillis(100))) {
            eventually(rig, "card_up[0]", 1);
            eventually(rig, "card_up[1]", 1);
            Path sensor = rig.tree.hwmon(0).resolve("temp1_input");
            Path pipe = root.resolve("pipe");
            Command.of("mkfifo", pipe).run().succeeded();
            Files.delete(sensor);
            Files.createSymbolicLink(sensor, pipe);
            rig.sensor(1, "power1_input", 20_000_000);

            eventually(rig, "card_fault[0, blocked]", 1);
            assertThat(rig.warnings).contains(CardFault.BLOCKED.explain(0));
            rig.warnings.clear();
            rig.run(20);
            eventually(rig, "card_power_watts[1]", 20);
            assertThat(rig.scrape()).contains(entry("card_up[0]", 0.0), entry("collector_success[cards]", 0.0));
            assertThat(rig.metricsOf(0)).contains("info").doesNotContain("power_watts", "open_handles");
            assertThat(rig.warnings)
                    .filteredOn(line -> line.startsWith("card 0"))
                    .isEmpty();
            await().untilAsserted(() -> assertThat(readingThreads()).isOne());

            rig.tree.write(sensor, 50_000);
            Files.writeString(pipe, "47375\n");
            eventually(rig, "card_temperature_celsius[0]", 50);
            eventually(rig, "collector_success[cards]", 1);
        }
    }

    @Test
    void readingsGoStaleWhenNothingPolls(@TempDir Path root) {
        try (Rig rig = new Rig("healthy", root)) {
            rig.poll();
            rig.pass(3);
            assertThat(rig.scrape()).containsKey("card_power_watts[0]");

            rig.pass(1);
            assertThat(rig.scrape()).doesNotContainKey("card_power_watts[0]");
        }
    }

    private static void eventually(Rig rig, String series, double value) {
        await().pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> assertThat(rig.run(1)).containsEntry(series, value));
    }

    private static long readingThreads() {
        return Thread.getAllStackTraces().values().stream()
                .filter(stack ->
                        Stream.of(stack).anyMatch(frame -> frame.getClassName().equals(CardReader.class.getName())))
                .count();
    }
}
