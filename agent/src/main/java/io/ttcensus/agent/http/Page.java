package io.ttcensus.agent.http;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** What one path answers to GET and HEAD. Pages are made one at a time, away from the threads that serve sockets. */
@FunctionalInterface
public interface Page {
    Reply get(Request request);

    /** {@code accept} is the Accept header, or empty. */
    record Request(String accept, Map<String, List<String>> query) {
        public String parameter(String name, String otherwise) {
            return query.getOrDefault(name, List.of(otherwise)).getLast();
        }
    }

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
