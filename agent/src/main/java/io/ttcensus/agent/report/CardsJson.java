package io.ttcensus.agent.report;

import io.ttcensus.agent.io.JsonIn;
import io.ttcensus.agent.io.JsonOut;
import io.ttcensus.census.model.CardHealth;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** The health of the cards in a JSON report. */
final class CardsJson {
    private CardsJson() {}

    static void write(JsonOut out, List<CardHealth> cards) {
        out.objects("cards", cards, card -> {
            out.put("card", card.card()).put("up", card.up());
            card.fault().ifPresent(fault -> out.put("fault", fault));
            card.boardType().ifPresent(type -> out.put("boardType", type));
            out.put("temperatureCelsius", card.temperatureCelsius());
            out.put("temperatureLimitCelsius", card.temperatureLimitCelsius());
            out.put("powerWatts", card.powerWatts()).put("aiClockHertz", card.aiClockHertz());
        });
    }

    static List<CardHealth> read(JsonIn report) {
        return report.at("cards").items().stream()
                .map(card -> new CardHealth(
                        (int) card.at("card").count(),
                        card.at("up").isTrue()
                                ? Optional.empty()
                                : Optional.of(card.at("fault").text()),
                        card.optional("boardType").map(JsonIn::text),
                        reading(card, "temperatureCelsius"),
                        reading(card, "temperatureLimitCelsius"),
                        reading(card, "powerWatts"),
                        reading(card, "aiClockHertz")))
                .toList();
    }

    private static OptionalDouble reading(JsonIn card, String field) {
        return card.optional(field).stream().mapToDouble(JsonIn::realOrZero).findFirst();
    }
}
