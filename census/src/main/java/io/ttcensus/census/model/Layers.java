package io.ttcensus.census.model;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A profile of a few of a model's identical layers. Each variant's spec says how much of it lies in them.
 *
 * @param gapSeconds between the ops of one layer
 */
public record Layers(int profiled, int total, double gapSeconds) {
    public static final int MAX = 10_000;
    private static final String FACT = "layers";
    private static final Pattern TEXT = Pattern.compile("([1-9]\\d{0,4}) of ([1-9]\\d{0,4}), gaps (\\d{1,15}) ns");

    public static Optional<Layers> of(Facts facts) {
        Matcher text = TEXT.matcher(facts.stated().getOrDefault(FACT, ""));
        return Optional.of(text)
                .filter(Matcher::matches)
                .map(_ -> new Layers(
                        Integer.parseInt(text.group(1)),
                        Integer.parseInt(text.group(2)),
                        Double.parseDouble(text.group(3)) / 1e9))
                .filter(layers -> layers.profiled <= layers.total);
    }

    public Facts asFacts() {
        return new Facts(Map.of(FACT, "%s of %s, gaps %s ns".formatted(profiled, total, Math.round(gapSeconds * 1e9))));
    }
}
