package io.ttcensus.census;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** Arithmetic on maps that keeps their order. */
final class Maps {
    private Maps() {}

    static <K, V> Map<K, V> copyWithout(Map<K, V> map, Predicate<V> empty) {
        Map<K, V> copy = new LinkedHashMap<>(map);
        copy.values().removeIf(empty);
        return Collections.unmodifiableMap(copy);
    }

    static <K, V> Map<K, V> merge(Map<K, V> first, Map<K, V> second, BinaryOperator<V> combine) {
        Map<K, V> merged = new LinkedHashMap<>(first);
        second.forEach((key, value) -> merged.merge(key, value, combine));
        return merged;
    }

    static <K, V> boolean covers(Map<K, V> now, Map<K, V> earlier, BiPredicate<V, V> covers) {
        return earlier.entrySet().stream().allMatch(entry -> {
            V value = now.get(entry.getKey());
            return value != null && covers.test(value, entry.getValue());
        });
    }
}
