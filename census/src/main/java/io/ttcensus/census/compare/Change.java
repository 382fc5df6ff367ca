package io.ttcensus.census.compare;

import io.ttcensus.census.model.Key;
import java.util.Optional;

/**
 * One family, row or variant, before and after.
 *
 * @param key absent for a family
 * @param shapes a variant's input shapes
 * @param price of a variant, or of a row that has only one
 * @param means the clean means, where both sides have one
 * @param baseReplayRate the share of descriptors that were replayed or failed
 */
public record Change(
        String family,
        Optional<Key> key,
        Optional<String> shapes,
        Optional<String> whatChanged,
        Optional<Price> price,
        Optional<Means> means,
        Optional<Spread> spread,
        Gate.Outcome outcome,
        double baseReplayRate,
        double newReplayRate,
        boolean replaysRose,
        boolean failuresRose) {
    public record Means(double baseSeconds, double newSeconds) {
        /** 0.2 is 20% slower. */
        public double change() {
            return newSeconds == baseSeconds ? 0 : newSeconds / baseSeconds - 1;
        }
    }

    public String name() {
        return key.map(Key::toString).orElse(family)
                + shapes.map(text -> " (" + text + ")").orElse("");
    }

    public boolean isRegression() {
        return outcome == Gate.Outcome.SLOWER || replaysRose || failuresRose;
    }
}
