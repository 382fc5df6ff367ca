package io.ttcensus.agent.daemon;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one collector on its own thread, so that it delays neither a scrape nor another collector. */
final class Poller {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(3);

    private final CountDownLatch stop = new CountDownLatch(1);
    private final Thread thread;
    private volatile boolean failing;
    private volatile boolean died;

    /**
     * The first poll is one period from now. A final poll runs on stopping. After an error such as running out of memory
     * the collector's state cannot be trusted, so it ends, and {@code deadCollector} completes with its name.
     * {@code period} is evaluated before each wait.
     */
    Poller(String name, Supplier<Duration> period, Runnable poll, CompletableFuture<String> deadCollector) {
        thread = Thread.ofPlatform().name(name).daemon().start(() -> {
            try {
                for (boolean last = false; !last; ) {
                    last = stop.await(period.get().toNanos(), TimeUnit.NANOSECONDS);
                    attempt(name, poll);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (Error e) {
                died = true;
                try {
                    LOG.error("the {} collector has died", name, e);
                } finally {
                    deadCollector.complete(name);
                }
            }
        });
    }

    boolean isFailing() {
        return failing || !thread.isAlive();
    }

    private void attempt(String name, Runnable poll) {
        try {
            poll.run();
            failing = false;
        } catch (RuntimeException | InternalError e) {
            // A library may have wrapped it.
            if (e.getCause() instanceof OutOfMemoryError exhausted) {
                throw exhausted;
            }
            if (!failing) {
                LOG.error("the {} collector failed, and will keep trying", name, e);
            }
            failing = true;
        }
    }

    /** Returns whether the thread has ended cleanly, so that its collector may be closed. */
    boolean stop() {
        stop.countDown();
        try {
            return thread.join(STOP_TIMEOUT) && !died;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
