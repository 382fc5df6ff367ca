package io.ttcensus.agent.source.card;

import static io.ttcensus.agent.export.Metric.counter;
import static io.ttcensus.agent.export.Metric.gauge;

import io.ttcensus.agent.export.Metric;

/**
 * Every metric about cards. A counter carries the PCI address beside the card's number, because numbers can be dealt
 * out anew and Prometheus would take the difference between two cards for an increase.
 */
final class CardMetrics {
    private static final String CARD = "card";
    private static final String ADDRESS = "pci_address";

    static final Metric DRIVER_UP = gauge("driver_up", "1 if the kernel driver is loaded and has a card.");
    static final Metric DRIVER_INFO = gauge("driver_info", "The loaded kernel driver.", "version");
    static final Metric CARDS = gauge("cards", "Cards that the kernel driver lists, working or not.");

    static final Metric UP = gauge("card_up", "1 if the card answers.", CARD);
    static final Metric FAULT = gauge("card_fault", "1, with the reason, while the card is not up.", CARD, "reason");
    static final Metric SENSORS_ENABLED =
            gauge("card_sensors_enabled", "0 if the card's memory is left unread because the driver is old.", CARD);
    static final Metric INFO = gauge(
            "card_info",
            "The card's identity. A label is empty where it is not known.",
            CARD,
            ADDRESS,
            "architecture",
            "board_type",
            "serial",
            "asic_id",
            "firmware_bundle");
    static final Metric FIRMWARE_INFO =
            gauge("card_firmware_info", "The version of one part of the firmware.", CARD, "component", "version");
    static final Metric NODE_INFO = gauge(
            "card_node_info",
            "What the card's device node answered.",
            CARD,
            "pci_id",
            "subsystem_id",
            "interface_version");

    static final Metric TEMPERATURE = gauge("card_temperature_celsius", "The chip's temperature.", CARD);
    static final Metric TEMPERATURE_LIMIT =
            gauge("card_temperature_limit_celsius", "The temperature at which the chip throttles.", CARD);
    static final Metric POWER = gauge("card_power_watts", "The chip's power draw.", CARD);
    static final Metric POWER_LIMIT = gauge("card_power_limit_watts", "The firmware's limit on power.", CARD);
    static final Metric VOLTAGE = gauge("card_voltage_volts", "The chip's core voltage.", CARD);
    static final Metric VOLTAGE_LIMIT = gauge("card_voltage_limit_volts", "The firmware's limit on voltage.", CARD);
    static final Metric CURRENT = gauge("card_current_amperes", "The chip's core current.", CARD);
    static final Metric CURRENT_LIMIT = gauge("card_current_limit_amperes", "The firmware's limit on current.", CARD);
    static final Metric FAN = gauge("card_fan_rpm", "The fan's speed.", CARD);
    static final Metric CLOCK = gauge("card_clock_hertz", "The frequency of one of the chip's clocks.", CARD, "clock");
    static final Metric HEARTBEAT = gauge("card_heartbeat", "A number that changes while the firmware runs.", CARD);
    static final Metric HEARTBEAT_AGE =
            gauge("card_heartbeat_age_seconds", "How long the heartbeat has been seen to stand still.", CARD);
    static final Metric THERMAL_TRIPS =
            counter("card_thermal_trips_total", "Shutdowns for overheating since power-on.", CARD, ADDRESS);
    static final Metric IMPOSSIBLE = counter(
            "card_impossible_readings_total", "Readings left out as impossible, by file.", CARD, ADDRESS, "sensor");

    static final Metric LINK_LANES = gauge("card_pcie_link_lanes", "The width of the PCIe link.", CARD);
    static final Metric LINK_SPEED =
            gauge("card_pcie_link_transfers_per_second", "The speed of each lane of the PCIe link.", CARD);
    static final Metric PCIE_BYTES = counter(
            "card_pcie_bytes_total",
            "Data seen to pass between the PCIe interface and an on-chip network.",
            CARD,
            ADDRESS,
            "flow",
            "noc");

    static final Metric OPEN_HANDLES = gauge("card_open_handles", "Open file descriptors of the card's node.", CARD);
    static final Metric HOLDER_INFO =
            gauge("card_holder_info", "A process that has the card's node open.", CARD, "pid", "command");

    private CardMetrics() {}
}
