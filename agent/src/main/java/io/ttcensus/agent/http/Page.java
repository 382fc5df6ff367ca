package io.ttcensus.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/**
 * The handler of GET and HEAD for one path, or for all below one that ends in a slash. Each page has its own thread, and builds one response at a time. A path under
 * /-/ is a health check: it runs on the event loop, and must not block.
 */
@FunctionalInterface
public interface Page {
    Reply get(Request request);

    /** {@code accept} is the Accept header, or empty. */
    record Request(String path, String accept, Map<String, List<String>> query) {
        public String parameter(String name, String otherwise) {
            return query.getOrDefault(name, List.of(otherwise)).getLast();
        }
    }

    /** A body is written completely before any of it is sent, so a failure halfway still becomes a 500. */
    @FunctionalInterface
    interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    record Reply(int status, String contentType, Body body) {
        public static Reply html(String document) {
            return new Reply(200, "text/html; charset=utf-8", out -> out.write(document.getBytes(UTF_8)));
        }

        public static Reply text(int status, String line) {
            return new Reply(status, "text/plain; charset=utf-8", out -> out.write((line + "\n").getBytes(UTF_8)));
        }
    }
}
