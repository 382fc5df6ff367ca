package io.ttcensus.census.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** Copies and merges maps, and keeps their order. */
final class Maps {
    private Maps() {}

    static <K, V> Map<K, V> copyWithout(Map<K, V> map, Predicate<V> empty) {
        Map<K, V> copy = LinkedHashMap.newLinkedHashMap(map.size());
        map.forEach((key, value) -> {
            if (!empty.test(value)) {
                copy.put(key, value);
            }
        });
        return Collections.unmodifiableMap(copy);
    }

    static <K, V> Map<K, V> merge(Map<K, V> first, Map<K, V> second, BinaryOperator<V> combine) {
        if (first.isEmpty() || second.isEmpty()) {
            return first.isEmpty() ? second : first;
        }
        Map<K, V> merged = LinkedHashMap.newLinkedHashMap(first.size());
        first.forEach(merged::put);
        second.forEach((key, value) -> merged.merge(key, value, combine));
        return merged;
    }
}
