package io.ttcensus.agent.source.card;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Watches every card on the PCI bus, whichever driver has it. One thread polls; any thread may ask for the state. The
 * PCIe links are read separately from the list of cards, since only those reads can block.
 */
final class BusWatch {
    private static final long PERIOD_NANOS = Duration.ofSeconds(10).toNanos();
    private static final long STALE_NANOS = 2 * PERIOD_NANOS;

    private final Host host;
    private final Map<String, Link> links = new ConcurrentHashMap<>();
    private final Set<String> beingRead = ConcurrentHashMap.newKeySet();
    private volatile Listing latest;

    private record Listing(long atNanos, List<PciCard> cards, Optional<HugePages> hugePages) {}

    private record Link(long atNanos, PcieHealth health) {}

    BusWatch(Host host) {
        this.host = host;
        latest = new Listing(host.nanoTime() - PERIOD_NANOS, List.of(), Optional.empty());
    }

    /** Lists the cards if that is due, and returns the reads of their links, which the caller must run. */
    List<Runnable> poll(boolean bindingsChanged) throws IOException {
        long now = host.nanoTime();
        if (!bindingsChanged && now - latest.atNanos < PERIOD_NANOS) {
            return List.of();
        }
        List<PciCard> cards = PciCard.list(host.root());
        List<String> addresses = cards.stream().map(PciCard::address).toList();
        links.keySet().retainAll(addresses);
        latest = new Listing(now, cards, HugePages.read(host.root()));

        List<Runnable> reads = new ArrayList<>();
        for (String address : addresses) {
            links.putIfAbsent(address, new Link(now, PcieHealth.UNKNOWN));
            if (beingRead.add(address)) {
                reads.add(() -> readLink(address, now));
            }
        }
        return reads;
    }

    private void readLink(String address, long now) {
        try {
            links.put(
                    address,
                    new Link(now, PcieHealth.read(PciCard.busFolder(host.root()).resolve(address))));
        } finally {
            beingRead.remove(address);
        }
    }

    /** The addresses of the cards whose link has not been read for too long. */
    List<String> blocked() {
        return links.entrySet().stream()
                .filter(link -> !isFresh(link.getValue()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    HostCards.Bus state() {
        Listing listing = latest;
        return new HostCards.Bus(
                listing.cards.stream()
                        .map(card -> new HostCards.OnBus(card, healthOf(card)))
                        .toList(),
                listing.hugePages);
    }

    private PcieHealth healthOf(PciCard card) {
        Link link = links.get(card.address());
        return link != null && isFresh(link) ? link.health : PcieHealth.UNKNOWN;
    }

    private boolean isFresh(Link link) {
        return host.nanoTime() - link.atNanos <= STALE_NANOS;
    }
}
