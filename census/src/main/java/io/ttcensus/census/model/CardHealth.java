package io.ttcensus.census.model;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * A summary of a card's health. What is not known is empty, and a card that is down has no readings.
 *
 * @param fault why the card is not up, as in the {@code reason} label of {@code card_fault}
 * @param temperatureLimitCelsius where the chip throttles
 * @param sensorsUp whether any sensor gives a reading, unless they are not being read
 */
public record CardHealth(
        int card,
        Optional<String> fault,
        Optional<String> boardType,
        OptionalDouble temperatureCelsius,
        OptionalDouble temperatureLimitCelsius,
        OptionalDouble powerWatts,
        OptionalDouble aiClockHertz,
        Optional<Boolean> sensorsUp) {
    public boolean up() {
        return fault.isEmpty();
    }

    /** What an operator should be warned of, if anything. */
    public Optional<String> trouble() {
        boolean tooHot = temperatureCelsius.orElse(0) >= temperatureLimitCelsius.orElse(Double.POSITIVE_INFINITY);
        if (!up()) {
            return Optional.of("down");
        }
        return isSilent() ? Optional.of("no telemetry") : Optional.of("too hot").filter(_ -> tooHot);
    }

    /** What its fault means and what to do, if this release knows that fault. */
    public Optional<String> explanation() {
        return Stream.of(CardFault.values())
                .filter(known -> fault.equals(Optional.of(known.label())))
                .findAny()
                .map(known -> known.explain(card))
                .or(() -> Optional.of(
                                "card " + card
                                        + " has no sensor readings, as when its firmware has not started: reset it, and load the driver again")
                        .filter(_ -> isSilent()));
    }

    private boolean isSilent() {
        return !sensorsUp.orElse(true);
    }
}
