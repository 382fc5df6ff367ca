package io.ttcensus.agent.daemon;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one collector on a thread of its own, so that it holds up neither a scrape nor another collector. */
final class Poller {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final CountDownLatch stop = new CountDownLatch(1);
    private final Thread thread;
    private volatile boolean failing;

    /** The first poll is one period from now. There is a last one on stopping. */
    Poller(String name, Duration period, Runnable poll) {
        thread = Thread.ofPlatform().name(name).daemon().start(() -> {
            try {
                for (boolean last = false; !last; ) {
                    last = stop.await(period.toNanos(), TimeUnit.NANOSECONDS);
                    attempt(name, poll);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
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
            if (!failing) {
                LOG.error("the {} collector failed, and will keep trying", name, e);
            }
            failing = true;
        }
    }

    /** Returns whether the thread has ended. */
    boolean stop() {
        stop.countDown();
        try {
            return thread.join(PATIENCE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
