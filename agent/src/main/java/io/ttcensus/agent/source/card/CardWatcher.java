package io.ttcensus.agent.source.card;

import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.bindings.driver.NativeDriver;
import io.ttcensus.census.answers.Attention;
import io.ttcensus.census.model.CardFault;
import io.ttcensus.census.model.CardHealth;
import io.ttcensus.census.model.CardIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Watches every card of a host. One thread calls {@link #poll()}; any thread may ask for the results. */
public final class CardWatcher implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofMillis(800);

    private final Host host;
    private final boolean sensorsOnOldDrivers;
    private final DeadlineRunner runner;
    private final BusWatch bus;
    private final HolderWatch holderWatch;
    private final CardJoin join;
    private final Map<CardKey, WatchedCard> everSeen = new HashMap<>();

    private Map<Integer, BoundCard> bound = Map.of();
    private String lastWarning = "";
    private volatile Optional<Poll> latest = Optional.empty();
    private volatile List<Holder> holders = List.of();

    private record CardKey(int number, String pciAddress) {}

    private record Poll(Optional<HostCards.Listing> listing, List<WatchedCard> cards, CollectorStatus status) {}

    CardWatcher(Host host, boolean sensorsOnOldDrivers, Duration deadline, CardJoin join) {
        this.host = host;
        this.sensorsOnOldDrivers = sensorsOnOldDrivers;
        this.runner = new DeadlineRunner(deadline);
        this.bus = new BusWatch(host);
        this.holderWatch = new HolderWatch(host.proc());
        this.join = join;
    }

    /**
     * Reads nothing until the first poll.
     *
     * @param root where {@code dev}, {@code sys} and {@code proc} are found
     * @param sensorsOnOldDrivers read the cards' memory even if the driver does not lock reads against resets
     * @param join is told of each poll
     */
    public static CardWatcher open(Path root, boolean sensorsOnOldDrivers, CardJoin join) {
        Host host = new Host(
                root,
                NativeDriver.system(),
                System::nanoTime,
                message -> LoggerFactory.getLogger(CardWatcher.class).warn("{}", message));
        return new CardWatcher(host, sensorsOnOldDrivers, DEADLINE, join);
    }

    /** Reads the cards. Call it once a second: it returns within 0.8 s even when a card's read blocks. */
    public void poll() {
        long startNanos = host.nanoTime();
        Optional<HostCards.Listing> listing = Optional.empty();
        List<WatchedCard> cards = List.of();
        boolean success = false;
        Path classFolder = host.root().resolve("sys/class/tenstorrent");
        try {
            Map<Integer, BoundCard> found = BoundCard.list(classFolder, bound);
            DriverRelease release = release();
            boolean bindingsChanged = !found.equals(bound);
            cards = watch(found, release);
            listing = Optional.of(new HostCards.Listing(release, cards.size()));
            success = read(cards, bindingsChanged) && linksAnswer();
        } catch (IOException e) {
            warnOfListing(classFolder, e);
        }
        CollectorStatus status = new CollectorStatus("cards", success, (host.nanoTime() - startNanos) / 1e9);
        latest = Optional.of(new Poll(listing, cards, status));
        List<CardState> states = cards().toList();
        holders = holderWatch.of(pidsByCard(states), host.nanoTime());
        join.observe(states, holders, Instant.now());
    }

    /** The present state, without I/O or waiting. Empty before the first poll. */
    public Optional<HostCards> state() {
        return latest.map(poll -> new HostCards(
                poll.listing(),
                poll.cards().stream().flatMap(card -> card.state().stream()).toList(),
                bus.state(),
                poll.status()));
    }

    /** The processes that have a card open, without I/O or waiting. */
    public List<Holder> holders() {
        return holders;
    }

    private static Map<Integer, List<Long>> pidsByCard(List<CardState> states) {
        Map<Integer, List<Long>> byCard = new TreeMap<>();
        states.forEach(card -> card.reading()
                .holders()
                .map(found -> List.copyOf(found.commands().keySet()))
                .filter(pids -> !pids.isEmpty())
                .ifPresent(pids -> byCard.put(card.number(), pids)));
        return byCard;
    }

    /** The cards now present, by number, without I/O or waiting. */
    public List<CardIdentity> identities() {
        return cards().flatMap(card -> card.description().stream())
                .map(CardState.Description::identity)
                .toList();
    }

    /** The health of the cards now present, by number, without I/O or waiting. */
    public List<CardHealth> health() {
        return cards().map(CardState::health).toList();
    }

    /** The PCI addresses of the cards that are not bound to tt-kmd, without I/O or waiting. */
    public List<String> withoutTtKmd() {
        return bus.state().cards().stream()
                .map(HostCards.OnBus::card)
                .filter(card -> !card.hasTtKmd())
                .map(PciCard::address)
                .toList();
    }

    /** The cards that have left the bus, or whose links are narrower than they should be, without I/O or waiting. */
    public List<Attention> linkFaults() {
        return bus.state().cards().stream()
                .flatMap(each -> each.health().fault(each.card().address()).stream())
                .toList();
    }

    private Stream<CardState> cards() {
        return state().stream().flatMap(state -> state.cards().stream());
    }

    @Override
    public void close() {
        runner.close();
    }

    private DriverRelease release() {
        Path file = host.root().resolve("sys/module/tenstorrent/version");
        return new DriverRelease(Files.exists(file) ? Attribute.text(file).orElse("") : "");
    }

    private List<WatchedCard> watch(Map<Integer, BoundCard> found, DriverRelease release) {
        List<WatchedCard> cards = new ArrayList<>();
        for (BoundCard each : found.values()) {
            WatchedCard card =
                    everSeen.computeIfAbsent(new CardKey(each.number(), each.pciAddress()), _ -> new WatchedCard(host));
            if (!each.equals(bound.get(each.number()))) {
                card.bind(each, release, sensorsEnabled(release));
            }
            cards.add(card);
        }
        bound = found;
        return cards;
    }

    private boolean sensorsEnabled(DriverRelease release) {
        if (sensorsOnOldDrivers || release.locksReadsAgainstResets()) {
            return true;
        }
        warnOnce("card sensors are off: tt-kmd " + (release.text().isEmpty() ? "of unknown version" : release.text())
                + " may crash the kernel if a card is read during a reset."
                + " Update it to 2.9.0 or later, or accept the risk with serve --old-driver-sensors");
        return false;
    }

    private boolean linksAnswer() {
        List<String> blocked = bus.blocked();
        if (!blocked.isEmpty()) {
            warnOnce("a read of the PCIe link of " + String.join(", ", blocked)
                    + " has not finished: see the kernel log");
        }
        return blocked.isEmpty();
    }

    private void warnOfListing(Path folder, IOException e) {
        warnOnce("cannot list the cards in " + folder + " (" + e + "): check --root and its mounts");
    }

    private boolean read(List<WatchedCard> cards, boolean bindingsChanged) {
        List<Runnable> linkReads = List.of();
        boolean busListed = true;
        try {
            linkReads = bus.poll(bindingsChanged);
        } catch (IOException e) {
            warnOfListing(PciCard.busFolder(host.root()), e);
            busListed = false;
        }
        runner.run(Stream.concat(cards.stream().flatMap(card -> card.claimRead().stream()), linkReads.stream())
                .toList());
        cards.forEach(WatchedCard::logNewFault);
        return busListed && cards.stream().noneMatch(card -> card.fault().equals(Optional.of(CardFault.BLOCKED)));
    }

    private void warnOnce(String message) {
        if (!message.equals(lastWarning)) {
            lastWarning = message;
            host.warn(message);
        }
    }
}
