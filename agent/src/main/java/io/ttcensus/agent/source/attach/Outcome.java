package io.ttcensus.agent.source.attach;

/** What pairing makes of a program's calls. */
sealed interface Outcome {
    /** Clean when there was no re-arm. Once it has left {@link Pairing}, its start is counted from its step's. */
    record Completed(Subject subject, int copies, long startNanos, long nanos, int rearms) implements Outcome {}

    record Failed(Subject subject, int rearms) implements Outcome {}

    record Step(long nanos) implements Outcome {}

    record UntimedStep() implements Outcome {}

    /** Events that the kernel dropped, and those that were of no use without them. */
    record Lost(long count) implements Outcome {}

    /** Calls that lack a beginning, an end or a name. */
    record Unjoined(long count) implements Outcome {}
}
