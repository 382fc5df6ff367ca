package io.ttcensus.probe;

import org.jspecify.annotations.Nullable;

/** One kind of descriptor on one chip, from {@link Probe#descriptor}. Immutable. */
public final class Descriptor {
    private final int key;
    private final int device;
    private final int batchDepth;

    /** Queues copies of the descriptor and waits for them. */
    @FunctionalInterface
    public interface Submit<X extends Exception> {
        /** Returns false when the card refused. */
        boolean submit(int copies) throws X;
    }

    /** Re-arms the resident program. */
    @FunctionalInterface
    public interface Rearm<X extends Exception> {
        void rearm() throws X;
    }

    /** Code that is timed as one descriptor. It may call {@link Span#rearm} on the span, or end it in another way. */
    @FunctionalInterface
    public interface Timed<X extends Exception> {
        void run(Span span) throws X;
    }

    /** The same, with a result. */
    @FunctionalInterface
    public interface TimedCall<T extends @Nullable Object, X extends Exception> {
        T call(Span span) throws X;
    }

    Descriptor(int key, int device, int batchDepth) {
        this.key = key;
        this.device = device;
        this.batchDepth = batchDepth;
    }

    /** Times the code. If it throws, the descriptor counts as failed and the exception passes through. */
    public <X extends Exception> void run(Timed<X> code) throws X {
        Span span = begin();
        try {
            code.run(span);
            span.close();
        } finally {
            span.fail();
        }
    }

    /** As {@link #run}, and returns the code's result. */
    public <T extends @Nullable Object, X extends Exception> T call(TimedCall<T, X> code) throws X {
        Span span = begin();
        try {
            T result = code.call(span);
            span.close();
            return result;
        } finally {
            span.fail();
        }
    }

    /** Starts the stopwatch. Prefer {@link #run} where the timed code may throw. */
    public Span begin() {
        VirtualStream.noteOp(device, 0);
        return new Span(key);
    }

    /**
     * A descriptor for the same row and chip, whose clean, unbatched samples also count in a variant. Keep it and reuse
     * it. If the spec is empty, has over 4,095 bytes or is the process's 8,193rd, samples count only in the row.
     *
     * @param spec such as {@code in=32x4096:BFLOAT16:TILE:DRAM_INTERLEAVED cores=64}. It replaces any earlier one.
     */
    public Descriptor described(String spec) {
        return new Descriptor(Library.call(Library.KEY_DESCRIBED, key, spec), device, batchDepth);
    }

    /** For brackets that hold this many copies. They stay out of the row's mean and the fit. */
    public Descriptor batched(int copies) {
        try {
            return new Descriptor((int) Library.KEY_BATCHED.invokeExact(key, Math.max(1, copies)), device, batchDepth);
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }

    /**
     * Submits, and after each refusal re-arms and submits again, all in one bracket at the family's batch depth. An
     * exception from either function passes through, and the descriptor counts as failed.
     *
     * @return false when it was still refused after {@code maxRearms} re-arms
     */
    public <X extends Exception> boolean submit(Submit<X> submit, Rearm<X> rearm, int maxRearms) throws X {
        Span span = batched(batchDepth).begin();
        try {
            for (int rearms = 0; !submit.submit(batchDepth); rearms++) {
                if (rearms >= maxRearms) {
                    return false;
                }
                span.rearm();
                rearm.rearm();
            }
            span.close();
            return true;
        } finally {
            span.fail();
        }
    }

    /**
     * Records a time measured elsewhere. False when the sample was invalid, dropped or filtered, or the probe is off.
     */
    public boolean record(double seconds) {
        VirtualStream.noteOp(device, seconds);
        try {
            return (int) Library.RECORD.invokeExact(key, seconds) == 0;
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }

    /** Records the whole bracket of a descriptor that was replayed. Returns as {@link #record} does. */
    public boolean recordRecovered(double seconds, long rearms) {
        VirtualStream.noteOp(device, seconds);
        try {
            return (int) Library.RECORD_RECOVERED.invokeExact(key, seconds, Math.max(0, rearms)) == 0;
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }

    /** Records a time with the op's start, in seconds after its step's start. Without re-arms the sample is clean. */
    public boolean recordAt(double startSeconds, double seconds, long rearms) {
        VirtualStream.noteOp(device, seconds);
        try {
            return (int) Library.RECORD_AT.invokeExact(key, startSeconds, seconds, Math.max(0, rearms)) == 0;
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }

    /** As {@link #recordAt}, for a descriptor that was given up on. */
    public boolean recordFailed(double startSeconds, double seconds, long rearms) {
        VirtualStream.noteOp(device, seconds);
        try {
            return (int) Library.RECORD_FAILED.invokeExact(key, startSeconds, seconds, Math.max(0, rearms)) == 0;
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }
}
