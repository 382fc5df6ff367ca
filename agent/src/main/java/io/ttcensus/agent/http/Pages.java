package io.ttcensus.agent.http;

import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.ttcensus.agent.http.security.AccessControl;
import io.ttcensus.agent.io.Heap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes requests to pages, and turns every failure into a response. */
final class Pages implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pages.class);
    private static final String CHECKS = "/-/";
    private static final Pattern GZIP = Pattern.compile("(?i)(^|,)\\s*gzip\\s*(,|$|;(?!\\s*q=0(\\.0*)?\\s*(,|$)))");

    /** Built in advance, since there may be no memory left when it is needed. */
    private static final Answer FAILED =
            new Answer(Page.Reply.text(500, "the page failed; the agent's log has the cause"));

    private final Map<String, Page> pages;
    private final Map<String, PageQueue> queues = new HashMap<>();
    private final AccessControl access;

    Pages(Map<String, Page> pages, AccessControl access) {
        this.pages = pages;
        this.access = access;
        pages.forEach((path, page) -> {
            if (!path.startsWith(CHECKS)) {
                queues.put(path, new PageQueue(page));
            }
        });
    }

    /** Whether it is a well-formed GET or HEAD. After any other request the connection is closed. */
    static boolean isSupported(HttpRequest request) {
        return request.decoderResult().isSuccess()
                && (request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD));
    }

    static boolean acceptsGzip(HttpRequest request) {
        return GZIP.matcher(header(request, HttpHeaderNames.ACCEPT_ENCODING)).find();
    }

    /** The path with unprintable characters replaced, so that it is safe to log. No page's path has any. */
    static String pathOf(HttpRequest request) {
        return request.uri().split("\\?", 2)[0].replaceAll("[^!-~]", "?");
    }

    /** Any failure becomes an error response. The page is skipped if it is no longer {@code wanted} when its turn comes. */
    CompletableFuture<Answer> answer(HttpRequest request, BooleanSupplier wanted) {
        if (request.decoderResult().isFailure()) {
            return request.decoderResult().cause() instanceof TooLongFrameException
                    ? refusal(431, "the request's line or headers are too long")
                    : refusal(400, "this is not an HTTP request");
        }
        String path = pathOf(request);
        return access.admits(request.headers().get(HttpHeaderNames.AUTHORIZATION, ""), path.startsWith(CHECKS))
                .thenCompose(admitted ->
                        admitted ? admitted(request, path, wanted) : refusal(401, "a user and a password are needed"))
                .exceptionally(failure -> failed(path, Objects.requireNonNullElse(failure.getCause(), failure)));
    }

    private CompletableFuture<Answer> admitted(HttpRequest request, String path, BooleanSupplier wanted) {
        if (!isSupported(request)) {
            return refusal(405, "only GET and HEAD are served");
        }
        int slash = path.lastIndexOf('/');
        String route = pages.containsKey(path) || slash <= 0 ? path : path.substring(0, slash + 1);
        Page page = pages.get(route);
        if (page == null) {
            return refusal(404, "no such page: try " + String.join(", ", new TreeSet<>(pages.keySet())));
        }
        Page.Request asked;
        try {
            asked = new Page.Request(
                    path, header(request, HttpHeaderNames.ACCEPT), new QueryStringDecoder(request.uri()).parameters());
        } catch (IllegalArgumentException e) {
            return refusal(400, "the query has an invalid % escape");
        }
        PageQueue queue = queues.get(route);
        return queue == null
                ? CompletableFuture.completedFuture(new Answer(page.get(asked)))
                : queue.answer(asked, wanted);
    }

    private static String header(HttpRequest request, CharSequence name) {
        return String.join(",", request.headers().getAll(name));
    }

    private static CompletableFuture<Answer> refusal(int status, String why) {
        return CompletableFuture.completedFuture(new Answer(Page.Reply.text(status, why)));
    }

    private static Answer failed(String path, Throwable cause) {
        switch (cause) {
            case RejectedExecutionException _ -> {
                LOG.warn("a request for {} got a 503, since too many passwords are waiting to be checked", path);
                return new Answer(Page.Reply.text(503, "too many passwords are waiting to be checked: try again"));
            }
            case CancellationException _ -> LOG.debug("the client left before {} was built", path);
            case OutOfMemoryError _ -> LOG.error("a request for {} got a 500, since {}", path, Heap.shortage(cause));
            default -> LOG.error("a request for {} got a 500", path, cause);
        }
        return FAILED;
    }

    @Override
    public void close() {
        queues.values().forEach(PageQueue::stop);
        try {
            for (PageQueue queue : queues.values()) {
                queue.awaitStop();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
