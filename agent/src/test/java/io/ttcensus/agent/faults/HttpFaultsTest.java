package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.faults.Clients.Client;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Badly behaved clients, against one agent with little memory. */
class HttpFaultsTest {
    private static Command.Running agent;
    private static String url;

    private final Clients clients = new Clients(url);

    @BeforeAll
    static void start(@TempDir Path segments) {
        Script.PLAIN.run(segments, "key 0 f g 1\nrecord 1 7\n");
        agent = AgentProcess.serve(segments, "-Xmx32m", "-XX:MaxDirectMemorySize=16m", "-XX:+ExitOnOutOfMemoryError")
                .start();
        url = Agents.urlOf(agent);
    }

    @AfterEach
    void theAgentStillServesAndHasLoggedNothing() throws IOException {
        try (clients) {
            assertServed(clients.open(Clients.LAST_SCRAPE));
            assertThat(agent.err()).hasLineCount(1);
        }
    }

    @AfterAll
    static void stop() {
        agent.close();
    }

    @Test
    void twoHundredScrapersAtOnceEachGetAWholeAnswer() throws IOException {
        List<Client> scrapers = clients.open(200, "");
        for (Client scraper : scrapers) {
            scraper.send(Clients.LAST_SCRAPE);
        }
        for (Client scraper : scrapers) {
            assertServed(scraper);
        }
    }

    @Test
    void idleAndSlowClientsHoldUpNobodyAndAreServedInTheEnd() throws IOException {
        Client idle = clients.open(50, "").getFirst();
        List<Client> slow = clients.open(50, "");
        for (String letter : Clients.LAST_SCRAPE.split("")) {
            assertThat(Scrape.get(url + "/-/healthy").statusCode()).isEqualTo(200);
            for (Client client : slow) {
                client.send(letter);
            }
        }
        for (Client client : slow) {
            assertServed(client);
        }
        idle.send(Clients.LAST_SCRAPE);
        assertServed(idle);
    }

    @Test
    void clientsThatLeaveHalfwayLeaveNoDescriptorBehind() throws IOException {
        Path descriptors = Path.of("/proc/" + agent.process().pid() + "/fd");
        for (String sent : List.of("", "GET /met", "GET /metrics HTTP/1.1\r\nAcc", Clients.SCRAPE)) {
            for (Client halfClosed : clients.open(30, sent)) {
                halfClosed.socket().shutdownOutput();
                assertThat(halfClosed.rest().startsWith(Clients.OK)).as(sent).isEqualTo(sent.equals(Clients.SCRAPE));
            }
            for (Client reset : clients.open(30, sent)) {
                reset.socket().setSoLinger(true, 0);
                reset.socket().close();
            }
        }
        // The listener, the pooled connection of another test, and the JDK's own pair.
        await().atMost(Duration.ofSeconds(60))
                .until(() -> Command.of("find", descriptors, "-lname", "socket:*")
                                .run()
                                .out()
                                .lines()
                                .count()
                        <= 4);
    }

    @Test
    void headersWithoutEndAreCutOffBeforeTheyFillMemory() throws IOException {
        String megabyte = "x".repeat(1 << 20);
        for (String start : List.of("GET /", "GET / HTTP/1.1\r\nX: ")) {
            Client client = clients.open(start);
            int sent = 0;
            while (sent < 256 && client.send(megabyte)) {
                sent++;
            }
            assertThat(sent).isLessThan(256);
        }
        assertThat(clients.open("GET / HTTP/1.1\r\n" + "X: y\r\n".repeat(5000)).status())
                .isEqualTo("HTTP/1.1 431");
    }

    @Test
    void pastTheLimitTheLeastActiveConnectionIsClosed(@TempDir Path segments) throws IOException {
        String request = "GET /-/healthy HTTP/1.1\r\n\r\n";
        try (Agent untouched = Agents.start(segments);
                Clients many = new Clients(untouched.url())) {
            Client prometheus = many.open("");
            Client idlest = many.open("");
            for (Client client : many.open(510, request)) {
                assertThat(client.status()).isEqualTo(Clients.OK);
            }
            prometheus.send(request);
            assertThat(prometheus.status()).isEqualTo(Clients.OK);

            assertThat(many.open(Clients.LAST_SCRAPE).status()).isEqualTo(Clients.OK);

            assertThat(idlest.status()).isEmpty();
            prometheus.send(Clients.LAST_SCRAPE);
            assertThat(prometheus.rest()).contains(Clients.OK);
        }
    }

    private static void assertServed(Client client) throws IOException {
        String[] answer = client.rest().split("\r\n\r\n", 2);
        assertThat(answer[0]).startsWith(Clients.OK).contains("content-length: " + answer[1].length() + "\r\n");
        assertThat(new Scrape(answer[1]).value("descriptors_total")).isEqualTo(7);
    }
}
