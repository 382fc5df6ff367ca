package io.ttcensus.agent.source.attach;

import java.util.OptionalLong;

/** What {@link Pairing} concludes from a program's calls. */
sealed interface Outcome {
    /** Clean when there was no re-arm. In what {@link Pairing} passes on, the start is relative to the step's start. */
    record Completed(Subject subject, int copies, long startNanos, long nanos, int rearms) implements Outcome {}

    /** It lasts from its first submit to its last refusal. */
    record Failed(Subject subject, long startNanos, long nanos, int rearms) implements Outcome {}

    /** Some descriptor was in progress for {@code busyNanos} of it. */
    record Step(long nanos, OptionalLong busyNanos) implements Outcome {}

    record UntimedStep() implements Outcome {}

    /** Events that the kernel dropped, and those that could not be paired without them. */
    record Lost(long count) implements Outcome {}

    /** Calls that lack a beginning, an end or a name. */
    record Unjoined(long count) implements Outcome {}
}
