package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.faults.Clients.Client;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class StalledClientsTest {
    private static final int ROWS = 2000;

    /** One test, so that the server's idle timeout of 90 s passes while the rest is done. */
    @Test
    void clientsThatNeverReadCannotExhaustMemoryAndSilentOnesAreDropped(@TempDir Path segments) throws Exception {
        String name = "n".repeat(250);
        Script.PLAIN.run(
                segments,
                IntStream.rangeClosed(1, ROWS)
                        .mapToObj(tiles -> "key 0 %s %s %d\nrecord 1 1\n".formatted(name, name, tiles))
                        .collect(Collectors.joining()),
                "TTCENSUS_NAME_BYTES=250",
                "TTCENSUS_WORKLOAD=" + name);
        try (Command.Running agent = AgentProcess.serve(
                                segments, "-Xmx96m", "-XX:MaxDirectMemorySize=96m", "-XX:+ExitOnOutOfMemoryError")
                        .start();
                Clients clients = new Clients(Agents.urlOf(agent))) {
            String url = Agents.urlOf(agent);
            // To the server, a peer that vanished without a word looks just like these two.
            Client idle = clients.open("");
            Client halfway = clients.open("GET /metrics HTTP/1.1\r\n");
            Client dripping = clients.open("GET /metrics HTTP/1.1\r\nX: ");
            assertThat(Scrape.of(url).text().length()).isGreaterThan(3_000_000);

            for (int i = 0; i < 200; i++) {
                assertThat(clients.open(Clients.SCRAPE.repeat(2)).status())
                        .as("client %d; the agent said: %s", i, agent.err())
                        .isEqualTo(Clients.OK);
            }
            assertThat(Scrape.of(url).sum("descriptors_total")).isEqualTo(ROWS);

            int drops = 0;
            while (drops < 1000 && dripping.send("x")) {
                drops++;
                Thread.sleep(200);
            }
            assertThat(drops).isLessThan(1000);
            assertThat(idle.status()).isEmpty();
            assertThat(halfway.status()).doesNotStartWith(Clients.OK);
            assertThat(agent.err()).doesNotContain("Error", "ERROR");
        }
    }
}
