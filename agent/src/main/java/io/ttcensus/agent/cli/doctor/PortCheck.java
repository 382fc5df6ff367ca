package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.ListenAddress;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** Whether the listen address is free, or already used by an agent. No other address is bound or contacted. */
final class PortCheck {
    private static final int TIMEOUT_MILLIS = 3_000;
    private static final int MAX_BYTES = 1 << 16;
    private static final String CHOOSE = "choose another address with --listen";

    private PortCheck() {}

    static Finding examine(ListenAddress listen) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.setReuseAddress(true);
            socket.bind(listen.resolve());
            return Finding.ok(listen + " is free");
        } catch (IOException e) {
            String reason = BadInputException.reason(e);
            return reason.contains("in use")
                    ? identify(listen)
                    : Finding.failure("Cannot listen on " + listen + " (" + reason + ")", CHOOSE);
        }
    }

    private static Finding identify(ListenAddress listen) {
        String see =
                "see who has it with \"ss -ltnp sport = :" + listen.port() + "\"; unless it is the agent, " + CHOOSE;
        Finding unknown =
                Finding.warning(listen + " is in use, perhaps by an agent that asks for TLS or a password", see);
        HttpURLConnection connection = null;
        try {
            connection = (HttpURLConnection)
                    URI.create(listen.url() + "/metrics").toURL().openConnection(Proxy.NO_PROXY);
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            int status = connection.getResponseCode();
            if (status == HttpURLConnection.HTTP_OK && isFromAgent(connection)) {
                return Finding.ok("An agent is serving on " + listen);
            }
            return switch (status) {
                case -1,
                        HttpURLConnection.HTTP_BAD_REQUEST,
                        HttpURLConnection.HTTP_UNAUTHORIZED,
                        HttpURLConnection.HTTP_UNAVAILABLE -> unknown;
                default -> Finding.failure(listen + " is in use by another program", see);
            };
        } catch (IOException | IllegalArgumentException e) {
            return unknown;
        } finally {
            if (connection != null) {
                connection.disconnect();
            }
        }
    }

    private static boolean isFromAgent(HttpURLConnection connection) throws IOException {
        try (InputStream body = connection.getInputStream()) {
            return new String(body.readNBytes(MAX_BYTES), StandardCharsets.UTF_8).contains("# TYPE ttcensus_");
        }
    }
}
