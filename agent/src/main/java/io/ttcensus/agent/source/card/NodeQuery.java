package io.ttcensus.agent.source.card;

import io.ttcensus.bindings.driver.NodeInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Queries a card's device node, at most once for each binding of the driver. */
final class NodeQuery {
    private static final String GRACE_FILE = "sys/module/tenstorrent/parameters/idle_power_down_grace_ms";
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

    /** Only observed time counts as idle: a holder may have left just before the first poll, or between late polls. */
    void observe(Optional<Holders> holders, long nowNanos) {
        if (!idle || nowNanos - observedNanos > LONGEST_GAP_NANOS) {
            idleSinceNanos = nowNanos;
        }
        idle = holders.isPresent() && holders.get().handles() == 0;
        // The parameter can change at any time, but a pending power-down keeps its original delay.
        graceMillis = idle && !tried
                ? Math.max(
                        graceMillis,
                        Attribute.number(host.root().resolve(GRACE_FILE)).orElse(DEFAULT_GRACE_MILLIS))
                : 0;
        observedNanos = nowNanos;
    }

    /** Opens the node if that is harmless now and has not been tried. */
    void attempt(CardProperties properties) {
        // A Wormhole powers down a grace period after its last holder leaves. An open in that period cancels the
        // power-down permanently.
        boolean idleLongEnough = idle
                && observedNanos - idleSinceNanos
                        >= MARGIN.plusMillis(graceMillis).toNanos()
                && host.nanoTime() - observedNanos <= LONGEST_GAP_NANOS;
        if (tried || !(properties.isBlackhole() || idleLongEnough)) {
            return;
        }
        Path node = host.root().resolve("dev/tenstorrent/" + card.number());
        // A driver that has just been loaded makes nodes that only root may open, until udev applies its rule.
        if (host.nanoTime() - boundNanos < UDEV_NANOS && !Files.isReadable(node)) {
            return;
        }
        tried = true;
        try {
            NodeInfo info = host.driver().describe(node);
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
