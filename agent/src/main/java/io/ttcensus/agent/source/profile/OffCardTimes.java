package io.ttcensus.agent.source.profile;

import io.ttcensus.census.answers.OffCard;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Adds up the host's ops, and the gaps between untraced ones. */
final class OffCardTimes {
    private final Map<Long, Elapsed> gapsByChip = new HashMap<>();
    private long hostOps;

    /** Unknown once an op lacks its time. */
    private Optional<Elapsed> hostTime = Optional.of(Elapsed.ZERO);

    void add(Line.HostOp op) {
        hostOps++;
        hostTime = hostTime.filter(_ -> op.seconds().isPresent())
                .map(sum -> sum.plus(Elapsed.ofSeconds(op.seconds().getAsDouble())));
    }

    /** The gap before a chip's first op is left out, since it began before the profile. */
    void addUntraced(Op op) {
        gapsByChip.compute(
                op.deviceKey().device(),
                (_, sum) -> sum == null
                        ? Elapsed.ZERO
                        : sum.plus(Elapsed.ofSeconds(op.gapSeconds().orElse(0))));
    }

    OffCard total() {
        return new OffCard(
                hostOps,
                hostTime.filter(_ -> hostOps > 0),
                gapsByChip.values().stream().max(Comparator.naturalOrder()));
    }
}
