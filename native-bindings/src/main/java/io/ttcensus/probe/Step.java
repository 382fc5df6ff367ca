package io.ttcensus.probe;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/**
 * One decode step in flight, from {@link Probe#beginStep}. It shows as a hang if it lasts too long. It may be handed to
 * another thread, and only the first call that ends it counts.
 *
 * {@snippet :
 * try (Step step = Probe.beginStep()) {
 *     decodeOneToken();
 *     step.end(1);
 * }
 * }
 */
public final class Step implements AutoCloseable {
    private final MemorySegment storage = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, Span.WORDS);
    private final @Nullable VirtualStream stream = VirtualStream.current();
    private final long startNanos = System.nanoTime();
    private boolean ended;

    Step() {
        try {
            Library.STEP_BEGIN.invokeExact(storage);
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }

    /** The step's result has been read. */
    public void end(int tokens) {
        end(tokens, -1);
    }

    /** The same, with the users' mean position in their sequences, or a negative number if that is not known. */
    public void end(int tokens, double context) {
        if (ended) {
            return;
        }
        if (stream != null) {
            close();
            stream.endStep(tokens, context, startNanos);
            return;
        }
        ended = true;
        try {
            Library.STEP_END.invokeExact(storage, Math.max(0, tokens), context, -1.0);
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }

    /** The step failed, and made no token. */
    public void fail() {
        ended = true;
        try {
            Library.FAIL.invokeExact(storage);
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }

    /** Cancels the step unless it has ended, so that one which throws counts nothing. */
    @Override
    public void close() {
        ended = true;
        try {
            Library.CANCEL.invokeExact(storage);
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }
}
