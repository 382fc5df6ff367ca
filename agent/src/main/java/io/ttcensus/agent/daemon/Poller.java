package io.ttcensus.agent.daemon;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one collector on a thread of its own, so that it holds up neither a scrape nor another collector. */
final class Poller {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final CountDownLatch stop = new CountDownLatch(1);
    private final Thread thread;
    private volatile boolean failing;
    private volatile boolean died;

    /**
     * The first poll is one period from now. There is a last one on stopping. After an error such as running out of memory
     * the collector's state cannot be trusted, so it ends, and {@code death} completes with its name.
     */
    Poller(String name, Duration period, Runnable poll, CompletableFuture<String> death) {
        this(name, () -> period, poll, death);
    }

    /** {@code period} is asked before each wait. */
    Poller(String name, Supplier<Duration> period, Runnable poll, CompletableFuture<String> death) {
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
                    death.complete(name);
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

    /** Returns whether the thread has ended in order, so that its collector may be closed. */
    boolean stop() {
        stop.countDown();
        try {
            return thread.join(PATIENCE) && !died;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
