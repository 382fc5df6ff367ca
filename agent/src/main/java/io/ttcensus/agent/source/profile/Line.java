package io.ttcensus.agent.source.profile;

import java.util.OptionalDouble;

/** One line of a profile: an op on the card, a signpost, or an op on the host. */
sealed interface Line permits Op, Line.Signpost, Line.HostOp {
    record Signpost(String name) implements Line {}

    record HostOp(String name, OptionalDouble seconds) implements Line {}
}
