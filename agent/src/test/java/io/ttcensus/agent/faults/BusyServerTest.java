package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.faults.Clients.Client;
import io.ttcensus.agent.http.HttpServer;
import io.ttcensus.agent.http.Page;
import io.ttcensus.agent.http.security.AccessControl;
import io.ttcensus.agent.io.ListenAddress;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server with pages that are slow, large or broken. */
class BusyServerTest {
    private static final String HEALTHY = "GET /-/healthy HTTP/1.1\r\n\r\n";
    private static final int MEBIBYTE = 1 << 20;

    private final PrintStream stderr = System.err;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final CompletableFuture<Page.Reply> slow = new CompletableFuture<>();
    private final HttpServer server = new HttpServer(
            new ListenAddress("127.0.0.1", 0),
            new AccessControl(Optional.empty()),
            Map.of(
                    "/-/healthy", _ -> Page.Reply.text(200, "healthy"),
                    "/slow", _ -> slow.join(),
                    "/text",
                            request -> mebibytes(
                                    request, "series 1\n".repeat(MEBIBYTE).getBytes(StandardCharsets.UTF_8)),
                    "/noise", request -> mebibytes(request, noise()),
                    "/overflow",
                            _ -> {
                                throw new StackOverflowError();
                            },
                    "/halfway",
                            _ -> new Page.Reply(200, "text/plain", out -> {
                                out.write(noise());
                                throw new OutOfMemoryError("Java heap space");
                            })));
    private final Clients clients = new Clients(server.url());

    @BeforeEach
    void catchTheLog() {
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
    }

    @AfterEach
    void stop() throws IOException {
        slow.complete(Page.Reply.text(200, "late"));
        server.close();
        clients.close();
        System.setErr(stderr);
    }

    @Test
    void aPageThatFailsInAnyWayGetsA500AndALogLine() throws IOException {
        assertThat(ask("/overflow").status()).isEqualTo("HTTP/1.1 500");
        assertThat(ask("/halfway").rest()).startsWith("HTTP/1.1 500").endsWith("the agent's log has the cause\n");

        assertThat(log())
                .contains(
                        "/overflow got a 500",
                        "StackOverflowError",
                        "/halfway got a 500, since memory ran out",
                        "-Xmx");
        assertThat(bodyOf(ask("/text?1"))).hasSize(MEBIBYTE);
    }

    @Test
    void healthChecksAndOtherPagesDoNotWaitForAPage() throws IOException {
        List<Client> scrapers = List.of(ask("/slow"), ask("/slow"), ask("/slow"));
        await().until(() -> slow.getNumberOfDependents() > 0);

        assertThat(clients.open(HEALTHY).status()).isEqualTo(Clients.OK);
        assertThat(bodyOf(ask("/text?1"))).hasSize(MEBIBYTE);

        slow.complete(Page.Reply.text(200, "late"));
        for (Client scraper : scrapers) {
            assertThat(scraper.rest()).endsWith("late\n");
        }
    }

    @Test
    void aSlowScrapeOutlivesHealthChecksAndAFloodOfIdleConnections() throws IOException {
        Client scraper = begun("/noise?33");

        assertThat(clients.open(HEALTHY).status()).isEqualTo(Clients.OK);
        for (int i = 0; i < 600; i++) {
            assertThat(clients.open(HEALTHY).status()).isEqualTo(Clients.OK);
        }

        assertThat(bodyOf(scraper)).hasSize(33 * MEBIBYTE);
        assertThat(log()).isEmpty();
    }

    @Test
    void largeAnswersWaitGzippedSoThatNoneIsCutOff() throws IOException {
        List<Client> scrapers = List.of(begun("/text?20"), begun("/text?20"), begun("/text?20"));

        byte[] expected =
                "series 1\n".repeat(MEBIBYTE).substring(0, MEBIBYTE).repeat(20).getBytes(StandardCharsets.UTF_8);
        for (Client scraper : scrapers) {
            assertThat(Arrays.mismatch(bodyOf(scraper), expected)).isEqualTo(-1);
        }
        assertThat(log()).isEmpty();
    }

    @Test
    void whenMemoryRunsShortTheLeastActiveClientIsCutOffAndLogged() throws IOException {
        Client reading = begun("/noise?12");
        Client stalled = begun("/noise?12");
        int taken = reading.socket().getInputStream().readNBytes(2 * MEBIBYTE).length;

        assertThat(bodyOf(ask("/noise?12"))).hasSize(12 * MEBIBYTE);

        assertThat(taken + reading.socket().getInputStream().readAllBytes().length)
                .isGreaterThan(12 * MEBIBYTE);
        assertThat(bodyOf(stalled).length).isLessThan(MEBIBYTE);
        assertThat(log())
                .hasLineCount(1)
                .contains(":" + stalled.socket().getLocalPort() + " for /noise was cut off after", "32 MiB");
    }

    @Test
    void aClientThatLeavesHalfwayIsLogged() throws IOException {
        Client leaving = begun("/text?4");
        leaving.socket().getInputStream().skipNBytes(MEBIBYTE);
        leaving.socket().close();

        await().untilAsserted(() -> assertThat(log())
                .hasLineCount(1)
                .contains("/text was cut off after", "of 4194304 bytes, since the client disconnected"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"gzip|true", "br, GZIP;q=0.5|true", "gzip;q=0, br|false", "gzip; q=0.0|false", "identity|false"})
    void gzipIsSentOnlyToThoseWhoTakeIt(String accepted, boolean gzipped) throws IOException {
        InputStream body = new ByteArrayInputStream(
                bodyOf(clients.open("GET /text?1 HTTP/1.0\r\nAccept-Encoding: " + accepted + "\r\n\r\n")));

        assertThat((gzipped ? new GZIPInputStream(body) : body).readAllBytes()).hasSize(MEBIBYTE);
    }

    private Client ask(String path) throws IOException {
        return clients.open("GET " + path + " HTTP/1.1\r\nConnection: close\r\n\r\n");
    }

    private Client begun(String path) throws IOException {
        Client client = ask(path);
        assertThat(client.status()).isEqualTo(Clients.OK);
        return client;
    }

    private String log() {
        return log.toString(StandardCharsets.UTF_8);
    }

    private static byte[] bodyOf(Client client) throws IOException {
        byte[] all = client.socket().getInputStream().readAllBytes();
        int head = new String(all, 0, Math.min(all.length, 1000), StandardCharsets.ISO_8859_1).indexOf("\r\n\r\n");
        return Arrays.copyOfRange(all, head + 4, all.length);
    }

    /** As many as the query says. */
    private static Page.Reply mebibytes(Page.Request request, byte[] each) {
        int count = Integer.parseInt(request.query().keySet().iterator().next());
        return new Page.Reply(200, "text/plain", out -> {
            for (int i = 0; i < count; i++) {
                out.write(each, 0, MEBIBYTE);
            }
        });
    }

    /** Gzip cannot make it smaller. */
    private static byte[] noise() {
        byte[] bytes = new byte[MEBIBYTE];
        new Random(1).nextBytes(bytes);
        return bytes;
    }
}
