package io.ttcensus.probe;

import org.jspecify.annotations.Nullable;

/** Times one virtual thread's steps. The C library sees only carrier threads, which mix the steps of many. */
final class VirtualStream {
    /** As in the C library, a pause between steps is idle time when it is at least this long. */
    private static final long IDLE_NANOS = 1_000_000_000;

    private static final ThreadLocal<VirtualStream> CURRENT = ThreadLocal.withInitial(VirtualStream::new);

    private boolean hasStepped;
    private long lastStepNanos;
    private boolean hasOps;
    private long firstOpNanos;
    private long chips;

    private VirtualStream() {}

    /** Null on a platform thread. */
    static @Nullable VirtualStream current() {
        return Thread.currentThread().isVirtual() ? CURRENT.get() : null;
    }

    /** Call it when a descriptor begins, or with its length when it has already ended. */
    static void noteOp(int device, double secondsAgo) {
        VirtualStream stream = current();
        if (stream != null) {
            stream.addOp(device, secondsAgo);
        }
    }

    private synchronized void addOp(int device, double secondsAgo) {
        if (!hasOps) {
            firstOpNanos = System.nanoTime() - (secondsAgo > 0 ? (long) (secondsAgo * 1e9) : 0);
            hasOps = true;
        }
        chips |= device >= 0 && device < Long.SIZE ? 1L << device : 0;
    }

    /** Ends a step that was not marked. Without a descriptor of its own, its start is unknown. */
    synchronized void endStep(int tokens) {
        if (hasOps) {
            endStep(tokens, -1, firstOpNanos);
        } else {
            recordStep(tokens, -1, -1);
        }
    }

    /** The step includes a short pause since this stream's last one. */
    synchronized void endStep(int tokens, double context, long startNanos) {
        long since = hasStepped && startNanos - lastStepNanos < IDLE_NANOS ? lastStepNanos : startNanos;
        recordStep(tokens, (System.nanoTime() - since) / 1e9, context);
    }

    synchronized void recordStep(int tokens, double seconds, double context) {
        lastStepNanos = System.nanoTime();
        try {
            Library.RECORD_TASK_STEP.invokeExact(Math.max(0, tokens), seconds, context, chips);
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
        hasStepped = true;
        hasOps = false;
        chips = 0;
    }
}
