package io.ttcensus.agent.source.card;

import static io.ttcensus.agent.source.card.Attribute.ALL_ONES;

/**
 * The sensors that the firmware publishes, each with its file, its range of possible values and its unit.
 *
 * <p>The driver passes on whatever a card's memory holds, so a faulty card gives absurd values and no error. The ranges are
 * wide on purpose: Blackhole runs at up to 1.35 GHz, and firmware accepts no power limit above 500 W.
 */
public enum Sensor {
    TEMPERATURE("temp1_input", 1, 200_000),
    POWER("power1_input", 0, 1_000_000_000),
    VOLTAGE("in0_input", 1, 2_000),
    CURRENT("curr1_input", 0, 1_000_000),
    FAN("fan1_input", 0, 30_000),
    TEMPERATURE_LIMIT("temp1_max", 1, 200_000),
    POWER_LIMIT("power1_max", 1, 1_000_000_000),
    VOLTAGE_LIMIT("in0_max", 1, 2_000),
    CURRENT_LIMIT("curr1_max", 1, 1_000_000),
    AI_CLOCK("tt_aiclk", 1, 5_000),
    AXI_CLOCK("tt_axiclk", 1, 5_000),
    ARC_CLOCK("tt_arcclk", 1, 5_000),
    THERMAL_TRIPS("tt_therm_trip_count", 0, 10_000),
    HEARTBEAT("tt_heartbeat", 0, ALL_ONES - 1);

    private final String file;
    private final long min;
    private final long max;

    Sensor(String file, long min, long max) {
        this.file = file;
        this.min = min;
        this.max = max;
    }

    public String file() {
        return file;
    }

    boolean inHwmon() {
        return !file.startsWith("tt_");
    }

    boolean isPossible(long raw) {
        return min <= raw && raw <= max;
    }

    /**
     * Whether this value is how the driver scales a dead card's all-ones reading. It scales in 32 bits, so each unit
     * has its own result, and a second one on a Wormhole before 2.9.0. Sensors that a working card may lack are
     * ignored.
     */
    boolean suggestsDeadCard(long raw) {
        return switch (this) {
            case TEMPERATURE -> raw == 65_535_999 || raw == 4_095_937;
            case POWER -> raw == 4_293_967_296L || raw == 1_110_490_560;
            case CURRENT -> raw == 4_294_966_296L || raw == 65_535_000;
            case AI_CLOCK -> raw == ALL_ONES || raw == 65_535;
            case VOLTAGE, HEARTBEAT -> raw == ALL_ONES;
            default -> false;
        };
    }

    /** In degrees Celsius, watts, volts, amperes or hertz. A fan's speed stays in rpm, and a count as it is. */
    double inBaseUnits(long raw) {
        return switch (this) {
            case TEMPERATURE, TEMPERATURE_LIMIT, VOLTAGE, VOLTAGE_LIMIT, CURRENT, CURRENT_LIMIT -> raw / 1e3;
            case POWER, POWER_LIMIT -> raw / 1e6;
            case AI_CLOCK, AXI_CLOCK, ARC_CLOCK -> raw * 1e6;
            case FAN, THERMAL_TRIPS, HEARTBEAT -> (double) raw;
        };
    }
}
