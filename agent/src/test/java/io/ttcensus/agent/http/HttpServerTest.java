package io.ttcensus.agent.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.http.security.AccessControl;
import io.ttcensus.agent.io.ListenAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpServerTest {
    private final HttpServer server = new HttpServer(
            new ListenAddress("127.0.0.1", 0),
            new AccessControl(Optional.empty()),
            Map.of("/a", _ -> Page.Reply.text(200, "first"), "/b", _ -> Page.Reply.text(200, "second")));

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void oneConnectionServesRequestsInOrderUntilTheClientIsDone() throws IOException {
        String answers = exchange("GET /a HTTP/1.1\r\n\r\nHEAD /a HTTP/1.1\r\n\r\nGET /b?x=1 HTTP/1.1\r\n\r\n", true);

        assertThat(answers)
                .containsSubsequence("200 OK", "first", "200 OK", "200 OK", "second")
                .containsOnlyOnce("first");
    }

    @Test
    void theConnectionEndsWhenTheClientAsksOrErrs() throws IOException {
        assertThat(exchange("GET /a HTTP/1.0\r\n\r\n", false)).endsWith("first\n");
        assertThat(exchange("GET /a HTTP/1.1\r\nConnection: close\r\n\r\n", false))
                .endsWith("first\n");
        assertThat(exchange("POST /a HTTP/1.1\r\nContent-Length: 0\r\n\r\n", false))
                .startsWith("HTTP/1.1 405");
        assertThat(exchange("hello there you\r\n\r\n", false)).startsWith("HTTP/1.1 400");
        assertThat(exchange("GET /a HTTP/1.1\r\nX: " + "x".repeat(16_400) + "\r\n\r\n", false))
                .startsWith("HTTP/1.1 431");
    }

    private String exchange(String requests, boolean thenHalfClose) throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write(requests.getBytes(StandardCharsets.US_ASCII));
            if (thenHalfClose) {
                socket.shutdownOutput();
            }
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.US_ASCII);
        }
    }
}
