package io.ttcensus.probe;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * One running stopwatch. It may be handed to another thread. Only the first call that ends it counts.
 *
 * <p>{@link #close()} cannot tell that an exception is propagating. Where the timed code may throw, use {@link
 * Descriptor#run}.
 */
public final class Span implements AutoCloseable {
    static final int WORDS = 4;

    /** A span's state is kept in Java fields and copied here for each native call, so there is nothing to free. */
    private static final ThreadLocal<MemorySegment> SCRATCH =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(JAVA_LONG, WORDS));

    private long word0;
    private long word1;
    private long word2;
    private long word3;
    private boolean ended;

    Span(int key) {
        MemorySegment scratch = SCRATCH.get();
        try {
            Library.BEGIN.invokeExact(scratch, key);
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
        load(scratch);
    }

    /** The card refused the descriptor and the program is being re-armed: the whole bracket is now a recovery. */
    public void rearm() {
        if (!ended) {
            load(call(Library.REARM));
        }
    }

    /** Ends the span as a failed descriptor. */
    public void fail() {
        end(Library.FAIL);
    }

    /** Ends it and counts nothing, as when no descriptor was submitted after all. */
    public void cancel() {
        end(Library.CANCEL);
    }

    /** The descriptor completed. */
    @Override
    public void close() {
        end(Library.END);
    }

    private void end(MethodHandle function) {
        if (!ended) {
            ended = true;
            call(function);
        }
    }

    private MemorySegment call(MethodHandle function) {
        MemorySegment scratch = SCRATCH.get();
        scratch.setAtIndex(JAVA_LONG, 0, word0);
        scratch.setAtIndex(JAVA_LONG, 1, word1);
        scratch.setAtIndex(JAVA_LONG, 2, word2);
        scratch.setAtIndex(JAVA_LONG, 3, word3);
        try {
            function.invokeExact(scratch);
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
        return scratch;
    }

    private void load(MemorySegment scratch) {
        word0 = scratch.getAtIndex(JAVA_LONG, 0);
        word1 = scratch.getAtIndex(JAVA_LONG, 1);
        word2 = scratch.getAtIndex(JAVA_LONG, 2);
        word3 = scratch.getAtIndex(JAVA_LONG, 3);
    }
}
