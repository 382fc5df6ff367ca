package io.ttcensus.agent.http;

import io.netty.channel.Channel;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/** Bounds the memory of the answers that clients have not yet taken, by dropping whoever has dawdled longest. */
final class Unsent {
    private static final long MOST_BYTES = 32L << 20;

    private final SequencedMap<Channel, Integer> held = new LinkedHashMap<>();
    private long bytes;

    /** A connection holds one answer at a time. The newest is always let through, whatever its size. */
    @SuppressWarnings("FutureReturnValueIgnored")
    synchronized void hold(Channel channel, int answerBytes) {
        while (!held.isEmpty() && bytes + answerBytes > MOST_BYTES) {
            Map.Entry<Channel, Integer> oldest = held.pollFirstEntry();
            bytes -= oldest.getValue();
            oldest.getKey().close();
        }
        held.put(channel, answerBytes);
        bytes += answerBytes;
    }

    synchronized void release(Channel channel) {
        Integer answerBytes = held.remove(channel);
        bytes -= answerBytes == null ? 0 : answerBytes;
    }
}
