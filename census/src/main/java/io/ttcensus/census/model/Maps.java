package io.ttcensus.census.model;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BinaryOperator;

/** Merges maps, and keeps their order. */
final class Maps {
    private Maps() {}

    static <K, V> Map<K, V> merge(Map<K, V> first, Map<K, V> second, BinaryOperator<V> combine) {
        Map<K, V> merged = new LinkedHashMap<>(first);
        second.forEach((key, value) -> merged.merge(key, value, combine));
        return merged;
    }
}
