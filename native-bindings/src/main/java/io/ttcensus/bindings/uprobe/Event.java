package io.ttcensus.bindings.uprobe;

import java.util.List;
import java.util.Optional;

/** What a {@link Tracer} saw. Times are on the clock of {@link System#nanoTime}. */
public sealed interface Event {
    long nanos();

    /**
     * A thread passed a site.
     *
     * @param site its index in the list that the tracer was given
     * @param frame where the call's return address lies, which is the same at its entry and its return
     * @param numbers the low 32 bits of each, since the rest of a register is undefined for an {@code int}
     * @param texts empty where the argument pointed at no memory
     */
    record Hit(long nanos, int thread, int site, long frame, List<Integer> numbers, List<Optional<String>> texts)
            implements Event {}

    record ThreadStarted(long nanos, int thread) implements Event {}

    record ThreadEnded(long nanos, int thread) implements Event {}

    /** Anything may have happened, on any thread, between the event before this and the one after. */
    record Gap(long nanos) implements Event {}

    /** How many events gaps have swallowed. This can come long after the gap. */
    record Lost(long nanos, long count) implements Event {}
}
