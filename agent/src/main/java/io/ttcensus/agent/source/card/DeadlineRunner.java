package io.ttcensus.agent.source.card;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Runs reads that may block in the kernel, where nothing can interrupt them. One thread runs them in turn. If that
 * takes a quarter of the deadline, each remaining read gets its own thread.
 */
final class DeadlineRunner implements AutoCloseable {
    private final long deadlineNanos;
    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            10,
            SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().name("ttcensus-card-", 0).daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    DeadlineRunner(Duration deadline) {
        deadlineNanos = deadline.toNanos();
    }

    /** Returns when the reads are done or the deadline has passed. Those not done carry on. */
    void run(List<Runnable> reads) {
        if (reads.isEmpty() || threads.isShutdown()) {
            return;
        }
        Queue<Runnable> waiting = new ConcurrentLinkedQueue<>(reads);
        CountDownLatch done = new CountDownLatch(reads.size());
        Runnable drain = () -> {
            for (Runnable read = waiting.poll(); read != null; read = waiting.poll()) {
                try {
                    read.run();
                } finally {
                    done.countDown();
                }
            }
        };
        long serialNanos = deadlineNanos / 4;
        threads.execute(drain);
        if (!await(done, serialNanos)) {
            for (int left = waiting.size(); left > 0; left--) {
                threads.execute(drain);
            }
            await(done, deadlineNanos - serialNanos);
        }
    }

    private static boolean await(CountDownLatch done, long nanos) {
        try {
            return done.await(nanos, NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Does not wait for a blocked read. */
    @Override
    public void close() {
        threads.shutdown();
    }
}
