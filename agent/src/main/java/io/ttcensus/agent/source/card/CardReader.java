package io.ttcensus.agent.source.card;

import io.ttcensus.agent.export.Series;
import io.ttcensus.bindings.driver.NodeInfo;
import io.ttcensus.census.model.CardIdentity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads one card during one appearance. Any read may block, and one thread at a time may use it. */
final class CardReader {
    private static final long SURVEY_NANOS = Duration.ofSeconds(10).toNanos();
    private static final long LANES_OFF_THE_BUS = 63;

    private final Host host;
    private final BoundCard card;
    private final DriverRelease release;
    private final boolean sensorsEnabled;
    private final PcieTraffic traffic;
    private final Map<Sensor, Long> impossible;
    private final String label;
    private final String address;
    private final Path lanesFile;
    private final Heartbeat heartbeat = new Heartbeat();
    private final NodeQuery visit;

    private Optional<CardProperties> latestSurvey = Optional.empty();
    private long surveyedNanos;
    private boolean surveyDue = true;

    /** {@code traffic} and {@code impossible} outlive an appearance, so that the counters never fall. */
    CardReader(
            Host host,
            BoundCard card,
            DriverRelease release,
            boolean sensorsEnabled,
            PcieTraffic traffic,
            Map<Sensor, Long> impossible) {
        this.host = host;
        this.card = card;
        this.release = release;
        this.sensorsEnabled = sensorsEnabled;
        this.traffic = traffic;
        this.impossible = impossible;
        this.label = Integer.toString(card.number());
        this.address = card.pciAddress();
        this.lanesFile = card.device().resolve("current_link_width");
        this.visit = new NodeQuery(host, card);
    }

    Reading read() {
        long now = host.nanoTime();
        if (latestSurvey.isEmpty()) {
            traffic.interrupt();
        }
        Optional<Holders> holders = Holders.read(host.proc(), card.number());
        visit.observe(holders, now);
        List<Series> measured = new ArrayList<>();
        holders.ifPresent(found -> measured.addAll(found.series(label)));

        OptionalLong lanes = Attribute.number(lanesFile);
        boolean onTheBus = lanes.orElse(0) != LANES_OFF_THE_BUS;
        CardProperties survey = onTheBus ? survey(now) : latestSurvey.orElseGet(() -> CardProperties.fromOutside(card));
        Telemetry telemetry = Telemetry.read(onTheBus ? survey.sensors() : Map.of());
        heartbeat.observe(telemetry.heartbeat(), now);
        heartbeat.age().ifPresent(age -> measured.add(CardMetrics.HEARTBEAT_AGE.of(age.toNanos() / 1e9, label)));

        Optional<Fault> fault = onTheBus ? judge(telemetry, survey) : Optional.of(Fault.ALL_ONES);
        // A reset may bring other firmware.
        surveyDue = fault.isPresent() || heartbeat.fell();
        if (fault.isPresent()) {
            traffic.interrupt();
            // A card that is down cannot say what it is, and that is when an operator needs its serial.
            survey = latestSurvey.orElse(survey);
        } else {
            telemetry.impossible().forEach(this::refuse);
            telemetry.values().forEach((sensor, raw) -> measured.add(sensor.series(raw, label, address)));
            lanes.ifPresent(count -> measured.add(CardMetrics.LINK_LANES.of((double) count, label)));
            survey.transfersPerSecond().ifPresent(speed -> measured.add(CardMetrics.LINK_SPEED.of(speed, label)));
            measured.addAll(traffic.series(label, address));
            visit.attempt(survey);
        }
        latestSurvey = Optional.of(survey);
        List<Long> pids =
                holders.map(found -> List.copyOf(found.commands().keySet())).orElse(List.of());
        return new Reading(now, fault, identity(survey), descriptive(survey), measured, pids);
    }

    private CardProperties survey(long now) {
        if (latestSurvey.isPresent() && !surveyDue && now - surveyedNanos < SURVEY_NANOS) {
            return latestSurvey.get();
        }
        surveyedNanos = now;
        return sensorsEnabled ? CardProperties.inFull(card) : CardProperties.fromOutside(card);
    }

    /** The PCIe counters come last and only from a sound card: the driver does not keep them out of a reset. */
    private Optional<Fault> judge(Telemetry telemetry, CardProperties survey) {
        if (telemetry.fault().isPresent()) {
            return telemetry.fault();
        }
        if (heartbeat.stopped()) {
            return Optional.of(Fault.HEARTBEAT_STOPPED);
        }
        if (heartbeat.fell()) {
            traffic.interrupt();
        }
        return traffic.read(survey.counters(), host.nanoTime()) ? Optional.empty() : Optional.of(Fault.ALL_ONES);
    }

    private void refuse(Sensor sensor, String text) {
        if (impossible.merge(sensor, 1L, Long::sum) == 1) {
            host.warn("card " + label + " reads " + text + " from " + sensor.file()
                    + ", which is impossible: such values are left out and counted");
        }
    }

    private CardIdentity identity(CardProperties survey) {
        String driverVersion = release.text().isEmpty()
                ? visit.answer().flatMap(NodeInfo::driverVersion).orElse("")
                : release.text();
        return new CardIdentity(card.number(), survey.boardType(), survey.firmwareBundle(), driverVersion);
    }

    private List<Series> descriptive(CardProperties survey) {
        List<Series> series = new ArrayList<>(survey.identitySeries(label, address));
        series.add(CardMetrics.SENSORS_ENABLED.of(sensorsEnabled ? 1 : 0, label));
        visit.series().ifPresent(series::add);
        impossible.forEach((sensor, count) ->
                series.add(CardMetrics.IMPOSSIBLE.of((double) count, label, address, sensor.file())));
        return series;
    }
}
