package io.ttcensus.agent.source.card;

import io.ttcensus.census.model.CardFault;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/**
 * One card under one number, across the driver's bindings of it. At most one read is in progress, and any thread may
 * get the latest result meanwhile.
 */
final class WatchedCard {
    private static final long STALE_NANOS = Duration.ofSeconds(3).toNanos();

    private final Host host;

    private final PcieTraffic traffic = new PcieTraffic();
    private final CoreEnergy energy = new CoreEnergy();
    private final Map<Sensor, Long> impossible = new EnumMap<>(Sensor.class);
    private final AtomicBoolean busy = new AtomicBoolean();

    private volatile Optional<Binding> binding = Optional.empty();
    private Optional<CardFault> logged = Optional.empty();

    private record Result(long startNanos, Optional<CardState> state) {}

    /** Each binding has its own result, so a read that returns after the card was bound again is ignored. */
    private record Binding(BoundCard card, CardReader reader, AtomicReference<Result> latest) {}

    WatchedCard(Host host) {
        this.host = host;
    }

    void bind(BoundCard card, DriverRelease release, boolean sensorsEnabled) {
        CardReader reader = new CardReader(host, card, release, sensorsEnabled, traffic, energy, impossible);
        Result none = new Result(host.nanoTime(), Optional.empty());
        binding = Optional.of(new Binding(card, reader, new AtomicReference<>(none)));
    }

    /** The next read, which the caller must run; nothing while the last one is still under way. */
    Optional<Runnable> claimRead() {
        Binding current = binding.orElseThrow();
        if (!busy.compareAndSet(false, true)) {
            return Optional.empty();
        }
        return Optional.of(() -> {
            try {
                current.latest.set(new Result(host.nanoTime(), Optional.of(current.reader.read())));
            } finally {
                busy.set(false);
            }
        });
    }

    /** Empty until the first read has ended or is overdue. */
    Optional<CardState> state() {
        Binding current = binding.orElseThrow();
        Result result = Objects.requireNonNull(current.latest.get());
        if (host.nanoTime() - result.startNanos <= STALE_NANOS) {
            return result.state;
        }
        return Optional.of(new CardState(
                current.card.number(),
                current.card.pciAddress(),
                Optional.of(CardFault.BLOCKED),
                result.state.flatMap(CardState::description),
                Reading.NONE));
    }

    Optional<CardFault> fault() {
        return state().flatMap(CardState::fault);
    }

    /** Logs a fault when it begins. Only the polling thread may call it. */
    void logNewFault() {
        Optional<CardFault> fault = fault();
        if (!fault.equals(logged)) {
            fault.ifPresent(
                    found -> host.warn(found.explain(binding.orElseThrow().card.number())));
            logged = fault;
        }
    }
}
