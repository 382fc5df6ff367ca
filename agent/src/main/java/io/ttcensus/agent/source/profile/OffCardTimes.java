package io.ttcensus.agent.source.profile;

import io.ttcensus.census.analysis.OffCard;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Adds up the host's ops, and the gaps between untraced ones. */
final class OffCardTimes {
    private final Map<Long, Elapsed> gapsByChip = new HashMap<>();
    private long hostOps;
    private Optional<Elapsed> hostTime = Optional.empty();

    void add(Line.HostOp op) {
        hostOps++;
        op.seconds()
                .ifPresent(seconds ->
                        hostTime = Optional.of(hostTime.orElse(Elapsed.ZERO).plus(Elapsed.ofSeconds(seconds))));
    }

    /** The gap before a chip's first op reaches back to before the profile. */
    void addUntraced(Op op) {
        gapsByChip.compute(
                op.cell().device(),
                (_, sum) -> sum == null
                        ? Elapsed.ZERO
                        : sum.plus(Elapsed.ofSeconds(op.gapSeconds().orElse(0))));
    }

    OffCard total() {
        return new OffCard(hostOps, hostTime, gapsByChip.values().stream().max(Comparator.naturalOrder()));
    }
}
