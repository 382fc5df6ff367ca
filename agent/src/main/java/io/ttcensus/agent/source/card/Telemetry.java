package io.ttcensus.agent.source.card;

import io.ttcensus.census.model.CardFault;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * One reading of a card's sensors.
 *
 * @param values the possible values, in base units
 * @param impossible the text of those left out
 */
record Telemetry(Map<Sensor, Double> values, Map<Sensor, String> impossible, Optional<CardFault> fault) {
    /** One all-ones value may be one bad sensor. Two mean a dead card, even if it died after the others were read. */
    static final int DEAD_CARD_SIGNS = 2;

    static Telemetry read(Map<Sensor, Path> files) {
        Map<Sensor, Double> values = new EnumMap<>(Sensor.class);
        Map<Sensor, String> impossible = new EnumMap<>(Sensor.class);
        int deadSigns = 0;
        boolean refused = false;
        for (Map.Entry<Sensor, Path> file : files.entrySet()) {
            Sensor sensor = file.getKey();
            Optional<String> text = Attribute.text(file.getValue());
            if (text.isEmpty()) {
                refused |= Files.exists(file.getValue());
                continue;
            }
            long raw = Attribute.parse(text.get()).orElse(-1);
            boolean noFan = sensor == Sensor.FAN && raw == Attribute.ALL_ONES;
            if (sensor.isPossible(raw)) {
                values.put(sensor, sensor.inBaseUnits(raw));
            } else if (!noFan) {
                impossible.put(sensor, text.get());
                deadSigns += sensor.suggestsDeadCard(raw) ? 1 : 0;
            }
        }
        if (deadSigns >= DEAD_CARD_SIGNS) {
            return failed(CardFault.ALL_ONES);
        }
        return refused && values.isEmpty()
                ? failed(CardFault.UNREADABLE)
                : new Telemetry(values, impossible, Optional.empty());
    }

    private static Telemetry failed(CardFault fault) {
        return new Telemetry(Map.of(), Map.of(), Optional.of(fault));
    }

    OptionalDouble watts() {
        Double value = values.get(Sensor.POWER);
        return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
    }

    OptionalLong heartbeat() {
        Double value = values.get(Sensor.HEARTBEAT);
        return value == null ? OptionalLong.empty() : OptionalLong.of(value.longValue());
    }
}
