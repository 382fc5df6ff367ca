package io.ttcensus.agent.http;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Builds one page's responses on a thread of its own, one at a time, which bounds their memory. Equal requests that wait
 * together share one response. A request never joins one that has begun, so no response is older than its request.
 */
final class PageQueue {
    private final Page page;
    private final Map<Page.Request, Waiting> waiting = new HashMap<>();

    /** The queue holds at most one request for each connection. After shutdown, requests are discarded. */
    private final ExecutorService executor = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("pages").daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    private record Waiting(CompletableFuture<Answer> answer, List<BooleanSupplier> clients) {}

    PageQueue(Page page) {
        this.page = page;
    }

    /** The answer is cancelled if no client {@code isStillThere} when its turn comes. */
    synchronized CompletableFuture<Answer> answer(Page.Request request, BooleanSupplier isStillThere) {
        Waiting turn = waiting.computeIfAbsent(
                request,
                _ -> new Waiting(CompletableFuture.supplyAsync(() -> build(request), executor), new ArrayList<>()));
        turn.clients.removeIf(client -> !client.getAsBoolean());
        turn.clients.add(isStillThere);
        return turn.answer;
    }

    private Answer build(Page.Request request) {
        if (!begin(request)) {
            throw new CancellationException();
        }
        return new Answer(page.get(request));
    }

    /** Returns whether anybody still waits for it. */
    private synchronized boolean begin(Page.Request request) {
        Waiting turn = waiting.remove(request);
        return turn != null && turn.clients.stream().anyMatch(BooleanSupplier::getAsBoolean);
    }

    void stop() {
        executor.shutdownNow();
    }

    void awaitStop() throws InterruptedException {
        executor.awaitTermination(2, TimeUnit.SECONDS);
    }
}
