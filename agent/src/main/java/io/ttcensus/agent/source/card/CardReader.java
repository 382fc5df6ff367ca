package io.ttcensus.agent.source.card;

import io.ttcensus.bindings.driver.NodeInfo;
import io.ttcensus.census.model.CardFault;
import io.ttcensus.census.model.CardIdentity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** Reads one card for as long as the driver has it bound. Any read may block, and one thread at a time may use it. */
final class CardReader {
    private static final long PROPERTIES_PERIOD_NANOS = Duration.ofSeconds(10).toNanos();

    private final Host host;
    private final BoundCard card;
    private final DriverRelease release;
    private final boolean sensorsEnabled;
    private final PcieTraffic traffic;
    private final CoreEnergy energy;
    private final Map<Sensor, Long> impossible;
    private final Path lanesFile;
    private final Heartbeat heartbeat = new Heartbeat();
    private final NodeQuery node;

    private Optional<CardProperties> latestProperties = Optional.empty();
    private long propertiesReadNanos;
    private boolean propertiesDue = true;

    /** {@code traffic}, {@code energy} and {@code impossible} outlive a binding, so that the counters never fall. */
    CardReader(
            Host host,
            BoundCard card,
            DriverRelease release,
            boolean sensorsEnabled,
            PcieTraffic traffic,
            CoreEnergy energy,
            Map<Sensor, Long> impossible) {
        this.host = host;
        this.card = card;
        this.release = release;
        this.sensorsEnabled = sensorsEnabled;
        this.traffic = traffic;
        this.energy = energy;
        this.impossible = impossible;
        this.lanesFile = card.device().resolve("current_link_width");
        this.node = new NodeQuery(host, card);
    }

    CardState read() {
        long now = host.nanoTime();
        if (latestProperties.isEmpty()) {
            traffic.interrupt();
        }
        Optional<Holders> holders = Holders.read(host.proc(), card.number());
        node.observe(holders, now);

        OptionalLong lanes = Attribute.number(lanesFile);
        boolean onTheBus = lanes.orElse(0) != PcieLink.LANES_OFF_THE_BUS;
        CardProperties properties =
                onTheBus ? properties(now) : latestProperties.orElseGet(() -> CardProperties.fromKernel(card));
        Telemetry telemetry = Telemetry.read(onTheBus ? properties.sensors() : Map.of());
        heartbeat.observe(telemetry.heartbeat(), now);

        Optional<CardFault> fault = onTheBus ? findFault(telemetry, properties) : Optional.of(CardFault.ALL_ONES);
        // A reset may load different firmware.
        propertiesDue = fault.isPresent() || heartbeat.fell();
        OptionalDouble joules = energy.add(fault.isEmpty() ? telemetry.watts() : OptionalDouble.empty(), now);
        Reading reading;
        if (fault.isPresent()) {
            traffic.interrupt();
            // Keep the last known identity: a card that is down cannot report it, and an operator then needs its
            // serial.
            properties = latestProperties.orElse(properties);
            reading = Reading.whileDown(holders, heartbeat.age());
        } else {
            telemetry.impossible().forEach(this::countImpossible);
            node.attempt(properties);
            reading = new Reading(
                    holders,
                    heartbeat.age(),
                    telemetry.values(),
                    lanes,
                    properties.transfersPerSecond(),
                    traffic.totals(),
                    joules);
        }
        latestProperties = Optional.of(properties);
        return new CardState(card.number(), card.pciAddress(), fault, Optional.of(describe(properties)), reading);
    }

    private CardProperties properties(long now) {
        if (latestProperties.isPresent() && !propertiesDue && now - propertiesReadNanos < PROPERTIES_PERIOD_NANOS) {
            return latestProperties.get();
        }
        propertiesReadNanos = now;
        return sensorsEnabled ? CardProperties.fromCard(card) : CardProperties.fromKernel(card);
    }

    /** Reads the PCIe counters last, and only from a healthy card: the driver does not lock them against a reset. */
    private Optional<CardFault> findFault(Telemetry telemetry, CardProperties properties) {
        if (telemetry.fault().isPresent()) {
            return telemetry.fault();
        }
        if (heartbeat.stopped()) {
            return Optional.of(CardFault.HEARTBEAT_STOPPED);
        }
        if (heartbeat.fell()) {
            traffic.interrupt();
        }
        return traffic.read(properties.counters(), host.nanoTime())
                ? Optional.empty()
                : Optional.of(CardFault.ALL_ONES);
    }

    private void countImpossible(Sensor sensor, String text) {
        if (impossible.merge(sensor, 1L, Long::sum) == 1) {
            host.warn("card " + card.number() + " reads " + text + " from " + sensor.file()
                    + ", which is impossible: such values are left out and counted");
        }
    }

    private CardState.Description describe(CardProperties properties) {
        String driverVersion = release.text().isEmpty()
                ? node.answer().flatMap(NodeInfo::driverVersion).orElse("")
                : release.text();
        CardIdentity identity =
                new CardIdentity(card.number(), properties.boardType(), properties.firmwareBundle(), driverVersion);
        return new CardState.Description(
                identity,
                properties,
                sensorsEnabled,
                node.answer().map(info -> new CardState.Node(info.device(), info.subsystem(), info.interfaceVersion())),
                Map.copyOf(impossible));
    }
}
