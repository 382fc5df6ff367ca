package io.ttcensus.agent.http;

import java.nio.charset.StandardCharsets;

/** What one path answers to GET and HEAD. Pages are made one at a time, away from the threads that serve sockets. */
@FunctionalInterface
public interface Page {
    /** {@code accept} is the request's Accept header, or empty. */
    Reply get(String accept);

    @SuppressWarnings("ArrayRecordComponent")
    record Reply(int status, String contentType, byte[] body) {
        public static Reply html(String document) {
            return new Reply(200, "text/html; charset=utf-8", document.getBytes(StandardCharsets.UTF_8));
        }

        public static Reply text(int status, String line) {
            return new Reply(status, "text/plain; charset=utf-8", (line + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }
}
