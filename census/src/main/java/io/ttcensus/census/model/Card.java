package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Units;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * The card that a chip is on, with its readings at one moment.
 *
 * @param card the N of {@code /dev/tenstorrent/N}
 */
public record Card(
        String pciAddress, Optional<Integer> card, OptionalDouble aiClockHertz, OptionalDouble temperatureCelsius) {
    public static Card at(String pciAddress) {
        return new Card(pciAddress, Optional.empty(), OptionalDouble.empty(), OptionalDouble.empty());
    }

    public Card withoutReadings() {
        return new Card(pciAddress, card, OptionalDouble.empty(), OptionalDouble.empty());
    }

    /** "card 21 at 0000:c6:00.0, 800 MHz, 88 °C". */
    public String phrase() {
        StringBuilder text =
                new StringBuilder(card.map(number -> "card " + number).orElse("the card"));
        text.append(" at ").append(pciAddress);
        aiClockHertz.ifPresent(hertz -> text.append(", " + Units.count(Math.round(hertz / 1e6)) + " MHz"));
        temperatureCelsius.ifPresent(degrees -> text.append(", " + Math.round(degrees) + " °C"));
        return text.toString();
    }

    /** What follows the word "chip": "5", or "5 (card 21 at …)". */
    public static String chipLabel(long device, Optional<Card> card) {
        return device + card.map(known -> " (" + known.phrase() + ")").orElse("");
    }
}
