package io.ttcensus.agent.export;

import static io.ttcensus.agent.export.Metric.counter;
import static io.ttcensus.agent.export.Metric.gauge;

import io.ttcensus.agent.source.card.CardProperties;
import io.ttcensus.agent.source.card.CardState;
import io.ttcensus.agent.source.card.HostCards;
import io.ttcensus.agent.source.card.Reading;
import io.ttcensus.agent.source.card.Sensor;
import java.util.ArrayList;
import java.util.List;

/**
 * Every series about cards. A counter carries the PCI address beside the card's number, because numbers can be dealt
 * out anew and Prometheus would take the difference between two cards for an increase.
 */
public final class CardSeries {
    private static final String CARD = "card";
    private static final String ADDRESS = "pci_address";

    private static final Metric DRIVER_UP = gauge("driver_up", "1 if the kernel driver is loaded and has a card.");
    private static final Metric DRIVER_INFO = gauge("driver_info", "The loaded kernel driver.", "version");
    private static final Metric CARDS = gauge("cards", "Cards that the kernel driver lists, working or not.");

    private static final Metric UP = gauge("card_up", "1 if the card answers.", CARD);
    private static final Metric FAULT =
            gauge("card_fault", "1, with the reason, while the card is not up.", CARD, "reason");
    private static final Metric SENSORS_ENABLED =
            gauge("card_sensors_enabled", "0 if the card's memory is left unread because the driver is old.", CARD);
    private static final Metric INFO = gauge(
            "card_info",
            "The card's identity. A label is empty where it is not known.",
            CARD,
            ADDRESS,
            "architecture",
            "board_type",
            "serial",
            "asic_id",
            "firmware_bundle");
    private static final Metric FIRMWARE_INFO =
            gauge("card_firmware_info", "The version of one part of the firmware.", CARD, "component", "version");
    private static final Metric NODE_INFO = gauge(
            "card_node_info",
            "What the card's device node answered.",
            CARD,
            "pci_id",
            "subsystem_id",
            "interface_version");

    private static final Metric TEMPERATURE = gauge("card_temperature_celsius", "The chip's temperature.", CARD);
    private static final Metric TEMPERATURE_LIMIT =
            gauge("card_temperature_limit_celsius", "The temperature at which the chip throttles.", CARD);
    private static final Metric POWER = gauge("card_power_watts", "The chip's power draw.", CARD);
    private static final Metric POWER_LIMIT = gauge("card_power_limit_watts", "The firmware's limit on power.", CARD);
    private static final Metric VOLTAGE = gauge("card_voltage_volts", "The chip's core voltage.", CARD);
    private static final Metric VOLTAGE_LIMIT =
            gauge("card_voltage_limit_volts", "The firmware's limit on voltage.", CARD);
    private static final Metric CURRENT = gauge("card_current_amperes", "The chip's core current.", CARD);
    private static final Metric CURRENT_LIMIT =
            gauge("card_current_limit_amperes", "The firmware's limit on current.", CARD);
    private static final Metric FAN = gauge("card_fan_rpm", "The fan's speed.", CARD);
    private static final Metric CLOCK =
            gauge("card_clock_hertz", "The frequency of one of the chip's clocks.", CARD, "clock");
    private static final Metric HEARTBEAT =
            gauge("card_heartbeat", "A number that changes while the firmware runs.", CARD);
    private static final Metric HEARTBEAT_AGE =
            gauge("card_heartbeat_age_seconds", "How long the heartbeat has been seen to stand still.", CARD);
    private static final Metric THERMAL_TRIPS =
            counter("card_thermal_trips_total", "Shutdowns for overheating since power-on.", CARD, ADDRESS);
    private static final Metric IMPOSSIBLE = counter(
            "card_impossible_readings_total", "Readings left out as impossible, by file.", CARD, ADDRESS, "sensor");

    private static final Metric LINK_LANES = gauge("card_pcie_link_lanes", "The width of the PCIe link.", CARD);
    private static final Metric LINK_SPEED =
            gauge("card_pcie_link_transfers_per_second", "The speed of each lane of the PCIe link.", CARD);
    private static final Metric PCIE_BYTES = counter(
            "card_pcie_bytes_total",
            "Data seen to pass between the PCIe interface and an on-chip network.",
            CARD,
            ADDRESS,
            "flow",
            "noc");

    private static final Metric OPEN_HANDLES =
            gauge("card_open_handles", "Open file descriptors of the card's node.", CARD);
    private static final Metric HOLDER_INFO =
            gauge("card_holder_info", "A process that has the card's node open.", CARD, "pid", "command");

    private CardSeries() {}

    public static List<Series> of(HostCards host) {
        List<Series> series = new ArrayList<>(CollectorSeries.of(host.status()));
        series.add(DRIVER_UP.of(host.listing().map(HostCards.Listing::count).orElse(0) > 0 ? 1 : 0));
        host.listing().ifPresent(listing -> {
            series.add(CARDS.of(listing.count()));
            if (!listing.release().text().isEmpty()) {
                series.add(DRIVER_INFO.of(1, listing.release().text()));
            }
        });
        for (CardState state : host.cards()) {
            String card = Integer.toString(state.number());
            state.description().ifPresent(description -> add(description, card, state.pciAddress(), series));
            series.add(UP.of(state.fault().isEmpty() ? 1 : 0, card));
            state.fault().ifPresent(fault -> series.add(FAULT.of(1, card, fault.label())));
            add(state.reading(), card, state.pciAddress(), series);
        }
        return series;
    }

    private static void add(CardState.Description description, String card, String address, List<Series> series) {
        CardProperties properties = description.properties();
        series.add(INFO.of(
                1,
                card,
                address,
                properties.architecture(),
                properties.boardType(),
                properties.serial(),
                properties.asicId(),
                properties.firmwareBundle()));
        properties
                .firmware()
                .forEach((component, version) -> series.add(FIRMWARE_INFO.of(1, card, component, version)));
        series.add(SENSORS_ENABLED.of(description.sensorsEnabled() ? 1 : 0, card));
        description
                .node()
                .ifPresent(node -> series.add(NODE_INFO.of(
                        1,
                        card,
                        node.device().text(),
                        node.subsystem().text(),
                        Long.toString(node.interfaceVersion()))));
        description
                .impossible()
                .forEach((sensor, count) -> series.add(IMPOSSIBLE.of((double) count, card, address, sensor.file())));
    }

    private static void add(Reading reading, String card, String address, List<Series> series) {
        reading.holders().ifPresent(holders -> {
            series.add(OPEN_HANDLES.of(holders.handles(), card));
            holders.commands().forEach((pid, command) -> series.add(HOLDER_INFO.of(1, card, pid.toString(), command)));
        });
        reading.heartbeatAge().ifPresent(age -> series.add(HEARTBEAT_AGE.of(age.toNanos() / 1e9, card)));
        reading.sensors().forEach((sensor, value) -> series.add(of(sensor, value, card, address)));
        reading.lanes().ifPresent(lanes -> series.add(LINK_LANES.of((double) lanes, card)));
        reading.transfersPerSecond().ifPresent(speed -> series.add(LINK_SPEED.of(speed, card)));
        reading.traffic()
                .forEach(total -> series.add(PCIE_BYTES.of(total.bytes(), card, address, total.flow(), total.noc())));
    }

    private static Series of(Sensor sensor, double value, String card, String address) {
        return switch (sensor) {
            case TEMPERATURE -> TEMPERATURE.of(value, card);
            case POWER -> POWER.of(value, card);
            case VOLTAGE -> VOLTAGE.of(value, card);
            case CURRENT -> CURRENT.of(value, card);
            case FAN -> FAN.of(value, card);
            case TEMPERATURE_LIMIT -> TEMPERATURE_LIMIT.of(value, card);
            case POWER_LIMIT -> POWER_LIMIT.of(value, card);
            case VOLTAGE_LIMIT -> VOLTAGE_LIMIT.of(value, card);
            case CURRENT_LIMIT -> CURRENT_LIMIT.of(value, card);
            case HEARTBEAT -> HEARTBEAT.of(value, card);
            case AI_CLOCK -> CLOCK.of(value, card, "ai");
            case AXI_CLOCK -> CLOCK.of(value, card, "axi");
            case ARC_CLOCK -> CLOCK.of(value, card, "arc");
            case THERMAL_TRIPS -> THERMAL_TRIPS.of(value, card, address);
        };
    }
}
