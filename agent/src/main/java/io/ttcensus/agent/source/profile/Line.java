package io.ttcensus.agent.source.profile;

import java.util.OptionalDouble;

/** What one line of a profile stands for. */
sealed interface Line permits Op, Line.Signpost, Line.HostOp {
    record Signpost(String name) implements Line {}

    record HostOp(String name, OptionalDouble seconds) implements Line {}
}
