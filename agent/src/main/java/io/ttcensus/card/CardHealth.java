package io.ttcensus.card;

import io.ttcensus.metrics.Metric;
import io.ttcensus.metrics.Series;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How a card is doing, at a glance. What is not known is empty, and a card that is down has no readings.
 *
 * @param fault why the card is not up, as the {@code reason} label of {@code card_fault} has it
 * @param temperatureLimitCelsius where the chip throttles
 */
public record CardHealth(
        int card,
        Optional<String> fault,
        Optional<String> boardType,
        OptionalDouble temperatureCelsius,
        OptionalDouble temperatureLimitCelsius,
        OptionalDouble powerWatts,
        OptionalDouble aiClockHertz) {
    public boolean up() {
        return fault.isEmpty();
    }

    /** From the series that a scrape gets, so that the two cannot disagree. Empty while there are none. */
    static Optional<CardHealth> of(int card, Optional<String> boardType, List<Series> series) {
        if (find(series, CardMetrics.UP).isEmpty()) {
            return Optional.empty();
        }
        List<Series> ofAiClock = series.stream()
                .filter(each -> each.labelValues().contains("ai"))
                .toList();
        return Optional.of(new CardHealth(
                card,
                find(series, CardMetrics.FAULT).map(fault -> fault.labelValues().getLast()),
                boardType.filter(type -> !type.isEmpty()),
                value(series, CardMetrics.TEMPERATURE),
                value(series, CardMetrics.TEMPERATURE_LIMIT),
                value(series, CardMetrics.POWER),
                value(ofAiClock, CardMetrics.CLOCK)));
    }

    private static Optional<Series> find(List<Series> series, Metric metric) {
        return series.stream().filter(each -> each.metric().equals(metric)).findFirst();
    }

    private static OptionalDouble value(List<Series> series, Metric metric) {
        return find(series, metric).stream().mapToDouble(Series::value).findFirst();
    }
}
