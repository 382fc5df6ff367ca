package io.ttcensus.agent.source.card;

import io.ttcensus.agent.source.CollectorStatus;
import java.util.List;
import java.util.Optional;

/**
 * A host's cards now.
 *
 * @param listing absent if the driver's cards could not be listed
 * @param cards by number, and without those whose first read has neither ended nor become overdue
 */
public record HostCards(Optional<Listing> listing, List<CardState> cards, Bus bus, CollectorStatus status) {
    /** The driver, and how many cards it has bound, working or not. */
    public record Listing(DriverRelease release, int count) {}

    /** What the kernel knows without tt-kmd: every card on the bus, by address. */
    public record Bus(List<OnBus> cards, Optional<HugePages> hugePages) {}

    public record OnBus(PciCard card, PcieHealth health) {}
}
