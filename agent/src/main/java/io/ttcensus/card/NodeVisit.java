package io.ttcensus.card;

import io.ttcensus.driver.NodeInfo;
import io.ttcensus.metrics.Series;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** The one time that a card's device node is opened during an appearance. */
final class NodeVisit {
    // A Wormhole powers down 5 s after its last holder leaves. Any open in that time cancels this for good.
    private static final long QUIET_NANOS = Duration.ofSeconds(6).toNanos();
    private static final long LONGEST_GAP_NANOS = Duration.ofSeconds(2).toNanos();

    private final Host host;
    private final Appearance card;
    private boolean idle;
    private long idleSinceNanos;
    private long observedNanos;
    private boolean tried;
    private Optional<NodeInfo> answer = Optional.empty();
    private Optional<Series> series = Optional.empty();

    NodeVisit(Host host, Appearance card) {
        this.host = host;
        this.card = card;
    }

    /** Only time that was watched counts as quiet: a holder may have left just before the first look, or in a gap. */
    void observe(Optional<Holders> holders, long nowNanos) {
        if (!idle || nowNanos - observedNanos > LONGEST_GAP_NANOS) {
            idleSinceNanos = nowNanos;
        }
        idle = holders.isPresent() && holders.get().handles() == 0;
        observedNanos = nowNanos;
    }

    /** Opens the node if that is harmless now and has not been tried. */
    void attempt(Survey survey) {
        boolean quiet = idle
                && observedNanos - idleSinceNanos >= QUIET_NANOS
                && host.nanoTime() - observedNanos <= LONGEST_GAP_NANOS;
        if (tried || !(survey.isBlackhole() || quiet)) {
            return;
        }
        tried = true;
        try {
            NodeInfo info = host.driver().describe(host.node(card.number()));
            if (info.pciAddress().equals(card.pciAddress())) {
                answer = Optional.of(info);
                series = Optional.of(CardMetrics.NODE_INFO.of(
                        1,
                        Integer.toString(card.number()),
                        info.device().text(),
                        info.subsystem().text(),
                        Long.toString(info.interfaceVersion())));
            } else {
                decline("its node belongs to " + info.pciAddress() + ", not " + card.pciAddress());
            }
        } catch (IOException e) {
            decline(String.valueOf(e.getMessage()));
        }
    }

    Optional<NodeInfo> answer() {
        return answer;
    }

    Optional<Series> series() {
        return series;
    }

    private void decline(String cause) {
        host.warn("card " + card.number() + " is exported without " + CardMetrics.NODE_INFO.name() + ": " + cause);
    }
}
