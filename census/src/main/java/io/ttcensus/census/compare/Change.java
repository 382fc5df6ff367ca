package io.ttcensus.census.compare;

import io.ttcensus.census.model.Key;
import java.util.Optional;

/**
 * One row or one family, before and after.
 *
 * @param key absent for a family
 * @param means the clean means, where both sides have one
 * @param baseReplayRate the share of descriptors that were replayed or failed
 */
public record Change(
        String family,
        Optional<Key> key,
        Optional<Means> means,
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
        return key.map(Key::toString).orElse(family);
    }

    public boolean isRegression() {
        return outcome == Gate.Outcome.SLOWER || replaysRose || failuresRose;
    }
}
