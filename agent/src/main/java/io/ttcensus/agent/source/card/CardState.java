package io.ttcensus.agent.source.card;

import io.ttcensus.census.model.Card;
import io.ttcensus.census.model.CardFault;
import io.ttcensus.census.model.CardHealth;
import io.ttcensus.census.model.CardIdentity;
import java.util.Map;
import java.util.Optional;

/**
 * All that is known of one card now.
 *
 * @param description absent if its first read is blocked
 */
public record CardState(
        int number, String pciAddress, Optional<CardFault> fault, Optional<Description> description, Reading reading) {
    /**
     * The part of the state that does not go stale.
     *
     * @param impossible how many of each sensor's readings have been left out
     */
    public record Description(
            CardIdentity identity,
            CardProperties properties,
            boolean sensorsEnabled,
            Optional<Node> node,
            Map<Sensor, Long> impossible) {}

    /** What the card's device node answered. */
    public record Node(String pciId, String subsystemId, long interfaceVersion) {}

    /** Whether its sensors give readings, unless it is down or they are not being read. */
    public Optional<Boolean> sensorsUp() {
        return description
                .filter(known -> known.sensorsEnabled() && fault.isEmpty())
                .map(_ -> !reading.sensors().isEmpty());
    }

    Card card() {
        return new Card(
                pciAddress, Optional.of(number), reading.value(Sensor.AI_CLOCK), reading.value(Sensor.TEMPERATURE));
    }

    CardHealth health() {
        return new CardHealth(
                number,
                fault.map(CardFault::label),
                description.map(known -> known.identity().boardType()).filter(type -> !type.isEmpty()),
                reading.value(Sensor.TEMPERATURE),
                reading.value(Sensor.TEMPERATURE_LIMIT),
                reading.value(Sensor.POWER),
                reading.value(Sensor.AI_CLOCK),
                sensorsUp());
    }
}
