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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the answer to a request. A page makes one at a time, which bounds its memory, and never waits for another page. */
final class Pages implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pages.class);
    private static final String CHECKS = "/-/";
    private static final Pattern GZIP = Pattern.compile("(?i)(^|,)\\s*gzip\\s*(,|$|;(?!\\s*q=0(\\.0*)?\\s*(,|$)))");

    /** Made beforehand, since there may be no memory to make it when it is needed. */
    private static final Answer FAILED =
            Answer.of(Page.Reply.text(500, "the page failed; the agent's log has the cause"));

    private final Map<String, Page> pages;
    private final Map<String, ExecutorService> makers = new HashMap<>();
    private final AccessControl access;
    private final LongSupplier mostPlainBytes;

    Pages(Map<String, Page> pages, AccessControl access, LongSupplier mostPlainBytes) {
        this.pages = pages;
        this.access = access;
        this.mostPlainBytes = mostPlainBytes;
        pages.keySet().stream().filter(path -> !path.startsWith(CHECKS)).forEach(path -> makers.put(path, newMaker()));
    }

    /** Once it is shut down, requests are dropped. Each connection has at most one waiting. */
    private static ExecutorService newMaker() {
        return new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name("pages").daemon().factory(),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Whether the connection can go on after the answer. */
    static boolean isSound(HttpRequest request) {
        return request.decoderResult().isSuccess()
                && (request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD));
    }

    /** Fit for the log. No page has a path with other characters. */
    static String pathOf(HttpRequest request) {
        return request.uri().split("\\?", 2)[0].replaceAll("[^!-~]", "?");
    }

    /** Whatever fails, there is an answer. The page is not made if it is no longer {@code wanted} when its turn comes. */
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
        if (!isSound(request)) {
            return refusal(405, "only GET and HEAD are served");
        }
        Page page = pages.get(path);
        if (page == null) {
            return refusal(404, "no such page: try " + String.join(", ", new TreeSet<>(pages.keySet())));
        }
        Page.Request asked;
        try {
            asked = new Page.Request(
                    header(request, HttpHeaderNames.ACCEPT), new QueryStringDecoder(request.uri()).parameters());
        } catch (IllegalArgumentException e) {
            return refusal(400, "the query has a % that is no escape");
        }
        boolean takesGzip =
                GZIP.matcher(header(request, HttpHeaderNames.ACCEPT_ENCODING)).find();
        Executor maker = makers.get(path);
        return CompletableFuture.supplyAsync(
                () -> wanted.getAsBoolean()
                        ? new Answer(page.get(asked), takesGzip, mostPlainBytes.getAsLong())
                        : FAILED,
                maker == null ? Runnable::run : maker);
    }

    private static String header(HttpRequest request, CharSequence name) {
        return String.join(",", request.headers().getAll(name));
    }

    private static CompletableFuture<Answer> refusal(int status, String why) {
        return CompletableFuture.completedFuture(Answer.of(Page.Reply.text(status, why)));
    }

    private static Answer failed(String path, Throwable cause) {

        switch (cause) {
            case RejectedExecutionException _ -> {
                LOG.warn("a request for {} got a 503, since too many passwords are waiting to be checked", path);
                return Answer.of(Page.Reply.text(503, "too many passwords are waiting to be checked: try again"));
            }
            case OutOfMemoryError _ -> LOG.error("a request for {} got a 500, since {}", path, Heap.shortage(cause));
            default -> LOG.error("a request for {} got a 500", path, cause);
        }
        return FAILED;
    }

    @Override
    public void close() {
        makers.values().forEach(ExecutorService::shutdownNow);
        try {
            for (ExecutorService maker : makers.values()) {
                maker.awaitTermination(2, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
