package io.ttcensus.agent.source.card;

import io.ttcensus.bindings.driver.NodeInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** The one time that a card's device node is opened while the driver has it bound. */
final class NodeQuery {
    // A Wormhole powers down 5 s after its last holder leaves. Any open in that time cancels this for good.
    private static final long QUIET_NANOS = Duration.ofSeconds(6).toNanos();
    private static final long LONGEST_GAP_NANOS = Duration.ofSeconds(2).toNanos();

    private final Host host;
    private final BoundCard card;
    private boolean idle;
    private long idleSinceNanos;
    private long observedNanos;
    private boolean tried;
    private Optional<NodeInfo> answer = Optional.empty();

    NodeQuery(Host host, BoundCard card) {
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
    void attempt(CardProperties properties) {
        boolean quiet = idle
                && observedNanos - idleSinceNanos >= QUIET_NANOS
                && host.nanoTime() - observedNanos <= LONGEST_GAP_NANOS;
        if (tried || !(properties.isBlackhole() || quiet)) {
            return;
        }
        tried = true;
        try {
            NodeInfo info = host.driver().describe(host.node(card.number()));
            if (info.pciAddress().equals(card.pciAddress())) {
                answer = Optional.of(info);
            } else {
                warnOfFailure("its node belongs to " + info.pciAddress() + ", not " + card.pciAddress());
            }
        } catch (IOException e) {
            warnOfFailure(String.valueOf(e.getMessage()));
        }
    }

    Optional<NodeInfo> answer() {
        return answer;
    }

    private void warnOfFailure(String cause) {
        host.warn("card " + card.number() + " is exported without ttcensus_card_node_info: " + cause);
    }
}
