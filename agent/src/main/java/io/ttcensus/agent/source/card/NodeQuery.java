package io.ttcensus.agent.source.card;

import io.ttcensus.bindings.driver.NodeInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;

/** The one time that a card's device node is opened while the driver has it bound. */
final class NodeQuery {
    private static final long DEFAULT_GRACE_MILLIS = 5_000;
    private static final Duration MARGIN = Duration.ofSeconds(1);
    private static final long UDEV_NANOS = Duration.ofSeconds(10).toNanos();
    private static final long LONGEST_GAP_NANOS = Duration.ofSeconds(2).toNanos();

    private final Host host;
    private final BoundCard card;
    private final long boundNanos;
    private boolean idle;
    private long graceMillis;
    private long idleSinceNanos;
    private long observedNanos;
    private boolean tried;
    private Optional<NodeInfo> answer = Optional.empty();

    NodeQuery(Host host, BoundCard card) {
        this.host = host;
        this.card = card;
        this.boundNanos = host.nanoTime();
    }

    /** Only time that was watched counts as quiet: a holder may have left just before the first look, or in a gap. */
    void observe(Optional<Holders> holders, long nowNanos) {
        if (!idle || nowNanos - observedNanos > LONGEST_GAP_NANOS) {
            idleSinceNanos = nowNanos;
        }
        idle = holders.isPresent() && holders.get().handles() == 0;
        // The parameter can be changed at any time, and a power-down that is pending keeps the delay that it began
        // with.
        graceMillis = idle && !tried
                ? Math.max(graceMillis, Attribute.number(host.graceFile()).orElse(DEFAULT_GRACE_MILLIS))
                : 0;
        observedNanos = nowNanos;
    }

    /** Opens the node if that is harmless now and has not been tried. */
    void attempt(CardProperties properties) {
        // A Wormhole powers down a grace time after its last holder leaves. Any open in that time cancels this for
        // good.
        boolean quiet = idle
                && observedNanos - idleSinceNanos
                        >= MARGIN.plusMillis(graceMillis).toNanos()
                && host.nanoTime() - observedNanos <= LONGEST_GAP_NANOS;
        if (tried || !(properties.isBlackhole() || quiet) || awaitsUdev()) {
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

    /** A driver that has just been loaded makes nodes that only root may open, until udev applies its rule. */
    private boolean awaitsUdev() {
        return host.nanoTime() - boundNanos < UDEV_NANOS && !Files.isReadable(host.node(card.number()));
    }

    Optional<NodeInfo> answer() {
        return answer;
    }

    private void warnOfFailure(String cause) {
        host.warn("card " + card.number() + " is exported without ttcensus_card_node_info: " + cause);
    }
}
