package io.ttcensus.agent.http;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the open connections, and the memory of the answers that clients have not yet taken, by dropping whoever has
 * been still for longest. All but {@link #mostPlainBytes} is for the thread that serves the sockets.
 */
final class Connections {
    private static final int MOST = 512;
    /** The newest connections may only seem idle, because their requests are on the way. */
    private static final int SPARED_IDLE = 16;

    private static final long MOST_UNSENT_BYTES = 32L << 20;
    private static final long MOST_PLAIN_BYTES = 8L << 20;

    /** The stillest first. */
    private final SequencedSet<Connection> open = new LinkedHashSet<>();

    private final Map<Connection, Long> unsent = new HashMap<>();
    private final AtomicLong unsentBytes = new AtomicLong();

    void add(Connection newcomer) {
        if (open.size() >= MOST) {
            List<Connection> idle = open.stream().filter(Connection::isIdle).toList();
            (idle.size() > SPARED_IDLE ? idle.getFirst() : open.getFirst())
                    .drop("it was the stillest of " + MOST + " connections when another came");
        }
        open.add(newcomer);
    }

    /** It has sent a request, or taken some of its answer. */
    void moved(Connection connection) {
        if (open.contains(connection)) {
            open.addLast(connection);
        }
    }

    void remove(Connection connection) {
        open.remove(connection);
        release(connection);
    }

    /** How large an answer may now be without being gzipped to save memory. */
    long mostPlainBytes() {
        return Math.max(Answer.PIECE_BYTES, MOST_PLAIN_BYTES - unsentBytes.get());
    }

    /** The newest answer is always let through, whatever its size. One of a single piece never drops another. */
    void hold(Connection connection, long bytes) {
        if (bytes <= Answer.PIECE_BYTES) {
            return;
        }
        for (Connection other : open.stream().filter(unsent::containsKey).toList()) {
            if (unsentBytes.get() + bytes > MOST_UNSENT_BYTES) {
                other.drop("it was the stillest when unsent answers passed " + (MOST_UNSENT_BYTES >> 20) + " MiB");
            }
        }
        unsent.put(connection, bytes);
        unsentBytes.addAndGet(bytes);
    }

    void release(Connection connection) {
        unsentBytes.addAndGet(-Objects.requireNonNullElse(unsent.remove(connection), 0L));
    }
}
