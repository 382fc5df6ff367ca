package io.ttcensus.agent.export.otlp;

import java.time.Duration;
import java.util.Optional;

/** What became of a request to the collector. */
sealed interface Outcome {
    /** The collector's warning or the cause of a failure, which may be empty. */
    String detail();

    record Accepted(String detail) implements Outcome {}

    /** Some or all of it was rejected, and the same again would be too. */
    record Refused(String detail) implements Outcome {}

    /** It is worth trying again. */
    record Unavailable(String detail, Optional<Duration> retryAfter) implements Outcome {}
}
