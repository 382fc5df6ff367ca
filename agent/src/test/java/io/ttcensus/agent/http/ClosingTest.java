package io.ttcensus.agent.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.http.security.AccessControl;
import io.ttcensus.agent.io.ListenAddress;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ClosingTest {
    @Test
    void closingWhileAPageIsBeingMadeLogsNoError() throws Exception {
        CompletableFuture<Thread> maker = new CompletableFuture<>();
        Page untilInterrupted = _ -> {
            maker.complete(Thread.currentThread());
            while (!Thread.interrupted()) {
                LockSupport.park();
            }
            return Page.Reply.text(200, "late");
        };
        PrintStream stderr = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        HttpServer server = new HttpServer(
                new ListenAddress("127.0.0.1", 0), new AccessControl(Optional.empty()), Map.of("/", untilInterrupted));
        try (Socket client = new Socket("127.0.0.1", URI.create(server.url()).getPort())) {
            System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
            client.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
            Thread making = maker.get();
            server.close();
            making.join();
        } finally {
            System.setErr(stderr);
        }

        assertThat(log.toString(StandardCharsets.UTF_8)).doesNotContain("ERROR", "Exception");
    }
}
