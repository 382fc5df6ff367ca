package io.ttcensus.agent.source.card;

import io.ttcensus.agent.export.CollectorStatus;
import io.ttcensus.agent.export.Series;
import io.ttcensus.bindings.driver.NativeDriver;
import io.ttcensus.census.model.CardHealth;
import io.ttcensus.census.model.CardIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.LoggerFactory;

/** Watches every card of a host. One thread calls {@link #poll()}; any thread may ask for the results. */
public final class CardWatcher implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofMillis(800);

    private final Host host;
    private final boolean sensorsOnOldDrivers;
    private final Sweeper sweeper;
    private final Map<Seat, WatchedCard> everSeen = new HashMap<>();

    private Map<Integer, BoundCard> appearances = Map.of();
    private String lastWarning = "";
    private volatile Sweep latest = new Sweep(List.of(), List.of());

    private record Seat(int number, String pciAddress) {}

    private record Sweep(List<Series> hostSeries, List<WatchedCard> cards) {}

    CardWatcher(Host host, boolean sensorsOnOldDrivers, Duration deadline) {
        this.host = host;
        this.sensorsOnOldDrivers = sensorsOnOldDrivers;
        this.sweeper = new Sweeper(deadline);
    }

    /**
     * Reads nothing until the first poll.
     *
     * @param root where {@code dev}, {@code sys} and {@code proc} are found
     * @param sensorsOnOldDrivers read the cards' memory even where the driver does not keep reads out of a reset
     */
    public static CardWatcher open(Path root, boolean sensorsOnOldDrivers) {
        Host host = new Host(
                root,
                NativeDriver.system(),
                System::nanoTime,
                message -> LoggerFactory.getLogger(CardWatcher.class).warn("{}", message));
        return new CardWatcher(host, sensorsOnOldDrivers, DEADLINE);
    }

    /** Reads the cards. Call it once a second: it returns within 0.8 s even when a card's read blocks. */
    public void poll() {
        long startNanos = host.nanoTime();
        List<Series> series = new ArrayList<>();
        List<WatchedCard> cards = List.of();
        boolean success = false;
        try {
            Map<Integer, BoundCard> found = CardFinder.find(host.classFolder(), appearances);
            DriverRelease release = release();
            cards = watch(found, release);
            series.add(CardMetrics.DRIVER_UP.of(cards.isEmpty() ? 0 : 1));
            series.add(CardMetrics.CARDS.of(cards.size()));
            if (!release.text().isEmpty()) {
                series.add(CardMetrics.DRIVER_INFO.of(1, release.text()));
            }
            success = read(cards);
        } catch (IOException e) {
            warnOnce("cannot list the cards in " + host.classFolder() + " (" + e + "): check --root and its mounts");
            series.add(CardMetrics.DRIVER_UP.of(0));
        }
        series.addAll(new CollectorStatus("cards", success, (host.nanoTime() - startNanos) / 1e9).series());
        latest = new Sweep(series, cards);
    }

    /** The present state, without I/O or waiting. Empty before the first poll. */
    public List<Series> series() {
        Sweep sweep = latest;
        List<Series> series = new ArrayList<>(sweep.hostSeries());
        sweep.cards().forEach(card -> series.addAll(card.series()));
        return List.copyOf(series);
    }

    /** The pids that have each card open, without I/O or waiting. */
    public Map<Integer, List<Long>> holders() {
        Map<Integer, List<Long>> holders = new TreeMap<>();
        latest.cards().forEach(card -> holders.put(card.number(), card.holders()));
        holders.values().removeIf(List::isEmpty);
        return holders;
    }

    /** The cards now present, by number, without I/O or waiting. */
    public List<CardIdentity> identities() {
        return latest.cards().stream()
                .map(WatchedCard::identity)
                .flatMap(Optional::stream)
                .toList();
    }

    /** How the cards now present are doing, by number, without I/O or waiting. */
    public List<CardHealth> health() {
        return latest.cards().stream()
                .map(WatchedCard::health)
                .flatMap(Optional::stream)
                .toList();
    }

    @Override
    public void close() {
        sweeper.close();
    }

    private DriverRelease release() {
        Path file = host.driverVersionFile();
        return new DriverRelease(Files.exists(file) ? Attribute.text(file).orElse("") : "");
    }

    private List<WatchedCard> watch(Map<Integer, BoundCard> found, DriverRelease release) {
        List<WatchedCard> cards = new ArrayList<>();
        for (BoundCard appearance : found.values()) {
            WatchedCard card = everSeen.computeIfAbsent(
                    new Seat(appearance.number(), appearance.pciAddress()),
                    seat -> new WatchedCard(host, seat.number()));
            if (!appearance.equals(appearances.get(appearance.number()))) {
                card.appear(appearance, release, sensorsEnabled(release));
            }
            cards.add(card);
        }
        appearances = found;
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

    private boolean read(List<WatchedCard> cards) {
        List<Runnable> reads = new ArrayList<>();
        cards.forEach(card -> card.claimRead().ifPresent(reads::add));
        sweeper.run(reads);
        cards.forEach(WatchedCard::logNewFault);
        return cards.stream().noneMatch(WatchedCard::isBlocked);
    }

    private void warnOnce(String message) {
        if (!message.equals(lastWarning)) {
            lastWarning = message;
            host.warn(message);
        }
    }
}
