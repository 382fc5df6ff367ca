package io.ttcensus.census.model;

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

    static <K, V> boolean covers(Map<K, V> now, Map<K, V> earlier, BiPredicate<V, V> covers) {
        for (Map.Entry<K, V> then : earlier.entrySet()) {
            V value = now.get(then.getKey());
            if (value == null || !covers.test(value, then.getValue())) {
                return false;
            }
        }
        return true;
    }
}
