package io.ttcensus.agent.export;

import io.ttcensus.agent.source.card.CardProperties;
import io.ttcensus.agent.source.card.CardState;
import io.ttcensus.agent.source.card.HostCards;
import io.ttcensus.agent.source.card.Reading;
import io.ttcensus.agent.source.card.Sensor;
import java.util.ArrayList;
import java.util.List;

/**
 * Every series about cards. A counter carries the PCI address as well as the card's number, because numbers can be
 * reassigned, and Prometheus would take the difference between two cards for an increase.
 */
public final class CardSeries {
    private CardSeries() {}

    public static List<Series> of(HostCards host) {
        List<Series> series = new ArrayList<>(CollectorSeries.of(host.status()));
        SeriesWriter out = SeriesWriter.to(series::add);
        int count = host.listing().map(HostCards.Listing::count).orElse(0);
        out.gauge("driver_up", count > 0 ? 1 : 0, "1 if the kernel driver is loaded and has a card.");
        host.listing().ifPresent(listing -> {
            out.gauge("cards", count, "Cards that the kernel driver lists, working or not.");
            if (!listing.release().text().isEmpty()) {
                out.with("version", listing.release().text()).gauge("driver_info", 1, "The loaded kernel driver.");
            }
        });
        for (CardState state : host.cards()) {
            SeriesWriter card = out.with("card", state.number());
            SeriesWriter addressed = card.with("pci_address", state.pciAddress());
            state.description().ifPresent(description -> add(description, card, addressed));
            card.gauge("card_up", state.fault().isEmpty() ? 1 : 0, "1 if the card answers.");
            state.fault()
                    .map(fault -> card.with("reason", fault.label()))
                    .ifPresent(down -> down.gauge("card_fault", 1, "1, with the reason, while the card is not up."));
            state.sensorsUp()
                    .ifPresent(up -> card.gauge(
                            "card_sensors_up", up ? 1 : 0, "1 if any of the card's sensors gives a reading."));
            add(state.reading(), card, addressed);
        }
        BusSeries.add(host.bus(), out);
        return series;
    }

    private static void add(CardState.Description description, SeriesWriter card, SeriesWriter addressed) {
        CardProperties properties = description.properties();
        addressed
                .with("architecture", properties.architecture())
                .with("board_type", properties.boardType())
                .with("serial", properties.serial())
                .with("asic_id", properties.asicId())
                .with("firmware_bundle", properties.firmwareBundle())
                .gauge("card_info", 1, "The card's identity. A label is empty where it is not known.");
        properties
                .firmware()
                .forEach((component, version) -> card.with("component", component)
                        .with("version", version)
                        .gauge("card_firmware_info", 1, "The version of one part of the firmware."));
        card.gauge(
                "card_sensors_enabled",
                description.sensorsEnabled() ? 1 : 0,
                "0 if the card's memory is left unread because the driver is old.");
        description
                .node()
                .ifPresent(node -> card.with("pci_id", node.pciId())
                        .with("subsystem_id", node.subsystemId())
                        .with("interface_version", node.interfaceVersion())
                        .gauge("card_node_info", 1, "The identifiers that the card's device node reports."));
        description
                .impossible()
                .forEach((sensor, count) -> addressed
                        .with("sensor", sensor.file())
                        .counter(
                                "card_impossible_readings_total",
                                count,
                                "Readings discarded as out of range, by sensor file."));
    }

    private static void add(Reading reading, SeriesWriter card, SeriesWriter addressed) {
        reading.holders().ifPresent(holders -> {
            card.gauge("card_open_handles", holders.handles(), "Open file descriptors of the card's node.");
            holders.commands()
                    .forEach((pid, command) -> card.with("pid", pid)
                            .with("command", command)
                            .gauge("card_holder_info", 1, "A process that has the card's node open."));
        });
        reading.heartbeatAge()
                .ifPresent(age -> card.gauge(
                        "card_heartbeat_age_seconds",
                        age.toNanos() / 1e9,
                        "Time since the heartbeat was last seen to change."));
        reading.sensors().forEach((sensor, value) -> add(sensor, value, card, addressed));
        reading.coreJoules()
                .ifPresent(joules -> addressed.counter(
                        "card_core_energy_joules_total",
                        joules,
                        "Energy of the cores' rail alone, which is about half the board's."));
        reading.lanes()
                .ifPresent(lanes -> card.gauge("card_pcie_link_lanes", (double) lanes, "The width of the PCIe link."));
        card.gauge(
                "card_pcie_link_transfers_per_second",
                reading.transfersPerSecond(),
                "The speed of each lane of the PCIe link.");
        String help = "Data seen to pass between the PCIe interface and an on-chip network.";
        for (Reading.PcieTotal total : reading.traffic()) {
            addressed
                    .with("flow", total.flow())
                    .with("noc", total.noc())
                    .counter("card_pcie_bytes_total", total.bytes(), help);
        }
    }

    private static void add(Sensor sensor, double value, SeriesWriter card, SeriesWriter addressed) {
        switch (sensor) {
            case TEMPERATURE -> card.gauge("card_temperature_celsius", value, "The chip's temperature.");
            case POWER -> card.gauge("card_power_watts", value, "The chip's power draw.");
            case VOLTAGE -> card.gauge("card_voltage_volts", value, "The chip's core voltage.");
            case CURRENT -> card.gauge("card_current_amperes", value, "The chip's core current.");
            case FAN -> card.gauge("card_fan_rpm", value, "The fan's speed.");
            case TEMPERATURE_LIMIT ->
                card.gauge("card_temperature_limit_celsius", value, "The temperature at which the chip throttles.");
            case POWER_LIMIT -> card.gauge("card_power_limit_watts", value, "The firmware's limit on power.");
            case VOLTAGE_LIMIT -> card.gauge("card_voltage_limit_volts", value, "The firmware's limit on voltage.");
            case CURRENT_LIMIT -> card.gauge("card_current_limit_amperes", value, "The firmware's limit on current.");
            case HEARTBEAT -> card.gauge("card_heartbeat", value, "A number that changes while the firmware runs.");
            case AI_CLOCK -> addClock("ai", value, card);
            case AXI_CLOCK -> addClock("axi", value, card);
            case ARC_CLOCK -> addClock("arc", value, card);
            case THERMAL_TRIPS ->
                addressed
                        .since(Metric.Since.BOOT)
                        .counter("card_thermal_trips_total", value, "Shutdowns for overheating since power-on.");
        }
    }

    private static void addClock(String clock, double hertz, SeriesWriter card) {
        card.with("clock", clock).gauge("card_clock_hertz", hertz, "The frequency of one of the chip's clocks.");
    }
}
