package io.ttcensus.agent.source.card;

import io.ttcensus.agent.export.Metric;
import io.ttcensus.agent.export.Series;
import io.ttcensus.census.model.CardHealth;
import io.ttcensus.census.model.CardIdentity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One card under one number, across its appearances. It has at most one read under way, and anyone may look at the
 * latest result meanwhile.
 */
final class WatchedCard {
    private static final long STALE_NANOS = Duration.ofSeconds(3).toNanos();

    private final Host host;
    private final int number;
    private final PcieTraffic traffic = new PcieTraffic();
    private final Map<Sensor, Long> impossible = new EnumMap<>(Sensor.class);
    private final AtomicBoolean busy = new AtomicBoolean();

    private volatile Optional<Binding> binding = Optional.empty();
    private Optional<Fault> logged = Optional.empty();

    /** A result belongs to its appearance, so a read that returns after a new binding is never seen. */
    private static final class Binding {
        final CardReader reader;
        final long sinceNanos;
        volatile Optional<Reading> latest = Optional.empty();

        Binding(CardReader reader, long sinceNanos) {
            this.reader = reader;
            this.sinceNanos = sinceNanos;
        }
    }

    WatchedCard(Host host, int number) {
        this.host = host;
        this.number = number;
    }

    void appear(BoundCard appearance, DriverRelease release, boolean sensorsEnabled) {
        CardReader reader = new CardReader(host, appearance, release, sensorsEnabled, traffic, impossible);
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
                current.latest = Optional.of(current.reader.read());
            } finally {
                busy.set(false);
            }
        });
    }

    boolean isBlocked() {
        return isStale(binding.orElseThrow(), latest());
    }

    /** Logs a fault when it begins. For the polling thread alone. */
    void logNewFault() {
        Optional<Fault> fault = isBlocked() ? Optional.of(Fault.BLOCKED) : latest().flatMap(Reading::fault);
        if (!fault.equals(logged)) {
            fault.ifPresent(found -> host.warn(found.explain(number)));
            logged = fault;
        }
    }

    Optional<CardIdentity> identity() {
        return latest().map(Reading::identity);
    }

    int number() {
        return number;
    }

    /** None while it is blocked. */
    List<Long> holders() {
        return isBlocked() ? List.of() : latest().map(Reading::holders).orElse(List.of());
    }

    Optional<CardHealth> health() {
        List<Series> series = series();
        List<Series> ofAiClock = series.stream()
                .filter(each -> each.labelValues().contains("ai"))
                .toList();
        return find(series, CardMetrics.UP)
                .map(_ -> new CardHealth(
                        number,
                        find(series, CardMetrics.FAULT)
                                .map(fault -> fault.labelValues().getLast()),
                        identity().map(CardIdentity::boardType).filter(type -> !type.isEmpty()),
                        value(series, CardMetrics.TEMPERATURE),
                        value(series, CardMetrics.TEMPERATURE_LIMIT),
                        value(series, CardMetrics.POWER),
                        value(ofAiClock, CardMetrics.CLOCK)));
    }

    private static Optional<Series> find(List<Series> series, Metric metric) {
        return series.stream().filter(each -> each.metric().equals(metric)).findFirst();
    }

    private static OptionalDouble value(List<Series> series, Metric metric) {
        return find(series, metric).stream().mapToDouble(Series::value).findFirst();
    }

    /** Empty until the first read has ended or is overdue. */
    List<Series> series() {
        Binding current = binding.orElseThrow();
        Optional<Reading> reading = current.latest;
        List<Series> series = new ArrayList<>();
        reading.ifPresent(found -> series.addAll(found.descriptive()));
        if (isStale(current, reading)) {
            addState(series, Optional.of(Fault.BLOCKED));
        } else if (reading.isPresent()) {
            addState(series, reading.get().fault());
            series.addAll(reading.get().measured());
        }
        return series;
    }

    private Optional<Reading> latest() {
        return binding.orElseThrow().latest;
    }

    private boolean isStale(Binding current, Optional<Reading> reading) {
        return host.nanoTime() - reading.map(Reading::startNanos).orElse(current.sinceNanos) > STALE_NANOS;
    }

    private void addState(List<Series> series, Optional<Fault> fault) {
        String label = Integer.toString(number);
        series.add(CardMetrics.UP.of(fault.isEmpty() ? 1 : 0, label));
        fault.ifPresent(found -> series.add(CardMetrics.FAULT.of(1, label, found.label())));
    }
}
