package io.ttcensus.bindings.uprobe;

import java.util.List;
import java.util.Optional;

/** What a {@link Tracer} saw. Times are on the clock of {@link System#nanoTime}. */
public sealed interface Event {
    long nanos();

    /**
     * A thread reached a probe site.
     *
     * @param site its index in the list that the tracer was given
     * @param frame the stack slot of the call's return address, which is the same at its entry and its return
     * @param numbers the low 32 bits of each copied argument, since the rest of a register is undefined for an {@code int}
     * @param texts the copied strings, each empty where its pointer was invalid
     */
    record Hit(long nanos, int thread, int site, long frame, List<Integer> numbers, List<Optional<String>> texts)
            implements Event {}

    record ThreadStarted(long nanos, int thread) implements Event {}

    record ThreadEnded(long nanos, int thread) implements Event {}

    /** Events were dropped here, on any thread. */
    record Gap(long nanos) implements Event {}

    /** How many events were dropped. This can arrive long after their gap. */
    record Lost(long nanos, long count) implements Event {}
}
