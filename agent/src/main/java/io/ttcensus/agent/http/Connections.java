package io.ttcensus.agent.http;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;

/**
 * Limits the number of open connections and the memory of their unsent responses, by closing the least active
 * connection. Only the event loop uses it.
 */
final class Connections {
    private static final int MAX_OPEN = 512;
    /** The newest connections may only seem idle, because their requests have not arrived yet. */
    private static final int SPARED_IDLE = 16;

    private static final long MAX_UNSENT_BYTES = 32L << 20;

    /** The least recently active first. */
    private final SequencedSet<Connection> open = new LinkedHashSet<>();

    void add(Connection connection) {
        if (open.size() >= MAX_OPEN) {
            List<Connection> idle = open.stream().filter(Connection::isIdle).toList();
            (idle.size() > SPARED_IDLE ? idle.getFirst() : open.getFirst())
                    .drop("the connection limit (" + MAX_OPEN + ") was reached and this client was the least active");
        }
        open.add(connection);
    }

    /** The client has sent a request, or read part of a response. */
    void markActive(Connection connection) {
        if (open.contains(connection)) {
            open.addLast(connection);
        }
    }

    void remove(Connection connection) {
        open.remove(connection);
    }

    /** Closes connections until a new response of this size fits, or no other unsent response is left. */
    void ensureCapacity(long bytes) {
        long total = bytes + open.stream().mapToLong(Connection::heldBytes).sum();
        for (Connection other : List.copyOf(open)) {
            if (total > MAX_UNSENT_BYTES && other.heldBytes() > 0) {
                total -= other.heldBytes();
                other.drop("unsent responses passed " + (MAX_UNSENT_BYTES >> 20)
                        + " MiB and this client was the least active");
            }
        }
    }
}
