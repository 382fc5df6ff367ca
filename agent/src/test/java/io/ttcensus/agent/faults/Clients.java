package io.ttcensus.agent.faults;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Bare connections to one agent on loopback, for doing what an HTTP library would not. */
final class Clients implements AutoCloseable {
    static final String SCRAPE = "GET /metrics HTTP/1.1\r\n\r\n";
    static final String LAST_SCRAPE = "GET /metrics HTTP/1.1\r\nConnection: close\r\n\r\n";
    static final String OK = "HTTP/1.1 200";

    private final InetSocketAddress address;
    private final List<Socket> sockets = new ArrayList<>();

    record Client(Socket socket) {
        /** Returns false once the agent has closed the connection. */
        boolean send(String text) throws IOException {
            try {
                socket.getOutputStream().write(text.getBytes(StandardCharsets.US_ASCII));
                return true;
            } catch (SocketException closed) {
                return false;
            }
        }

        /** The start of the answer, or nothing if the agent closed the connection instead. */
        String status() throws IOException {
            try {
                return new String(socket.getInputStream().readNBytes(OK.length()), StandardCharsets.US_ASCII);
            } catch (SocketException reset) {
                return "";
            }
        }

        /** All that comes until the agent closes the connection. */
        String rest() throws IOException {
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    Clients(String agentUrl) {
        address = new InetSocketAddress(
                InetAddress.getLoopbackAddress(), URI.create(agentUrl).getPort());
    }

    Client open(String firstWords) throws IOException {
        Socket socket = new Socket();
        sockets.add(socket);
        // Or the kernel would take a large answer on behalf of a client that does not read.
        socket.setReceiveBufferSize(16_384);
        socket.setSoTimeout(150_000);
        socket.connect(address);
        Client client = new Client(socket);
        client.send(firstWords);
        return client;
    }

    List<Client> open(int count, String firstWords) throws IOException {
        List<Client> clients = new ArrayList<>();
        while (clients.size() < count) {
            clients.add(open(firstWords));
        }
        return clients;
    }

    @Override
    public void close() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
