package io.ttcensus.agent.source.card;

import io.ttcensus.census.model.CardFault;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One card under one number, across the driver's bindings of it. At most one read is in progress, and any thread may
 * get the latest result meanwhile.
 */
final class WatchedCard {
    private static final long STALE_NANOS = Duration.ofSeconds(3).toNanos();

    private final Host host;
    private final int number;
    private final String pciAddress;
    private final PcieTraffic traffic = new PcieTraffic();
    private final Map<Sensor, Long> impossible = new EnumMap<>(Sensor.class);
    private final AtomicBoolean busy = new AtomicBoolean();

    private volatile Optional<Binding> binding = Optional.empty();
    private Optional<CardFault> logged = Optional.empty();

    private record Result(long startNanos, CardState state) {}

    /** Each binding has its own result, so a read that returns after the card was bound again is ignored. */
    private static final class Binding {
        final CardReader reader;
        final long sinceNanos;
        volatile Optional<Result> latest = Optional.empty();

        Binding(CardReader reader, long sinceNanos) {
            this.reader = reader;
            this.sinceNanos = sinceNanos;
        }
    }

    WatchedCard(Host host, int number, String pciAddress) {
        this.host = host;
        this.number = number;
        this.pciAddress = pciAddress;
    }

    void bind(BoundCard card, DriverRelease release, boolean sensorsEnabled) {
        CardReader reader = new CardReader(host, card, release, sensorsEnabled, traffic, impossible);
        binding = Optional.of(new Binding(reader, host.nanoTime()));
    }

    /** The next read, which the caller must run; nothing while the last one is still under way. */
    Optional<Runnable> claimRead() {
        Binding current = binding.orElseThrow();
        if (!busy.compareAndSet(false, true)) {
            return Optional.empty();
        }
        return Optional.of(() -> {
            try {
                current.latest = Optional.of(new Result(host.nanoTime(), current.reader.read()));
            } finally {
                busy.set(false);
            }
        });
    }

    /** Empty until the first read has ended or is overdue. */
    Optional<CardState> state() {
        Binding current = binding.orElseThrow();
        Optional<Result> result = current.latest;
        Optional<CardState> state = result.map(Result::state);
        if (host.nanoTime() - result.map(Result::startNanos).orElse(current.sinceNanos) <= STALE_NANOS) {
            return state;
        }
        return Optional.of(new CardState(
                number,
                pciAddress,
                Optional.of(CardFault.BLOCKED),
                state.flatMap(CardState::description),
                Reading.NONE));
    }

    Optional<CardFault> fault() {
        return state().flatMap(CardState::fault);
    }

    /** Logs a fault when it begins. Only the polling thread may call it. */
    void logNewFault() {
        Optional<CardFault> fault = fault();
        if (!fault.equals(logged)) {
            fault.ifPresent(found -> host.warn(found.explain(number)));
            logged = fault;
        }
    }
}
