package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Arithmetic on maps of counters, which are values that only grow: a {@code Long}, a {@code Double}, an {@link Elapsed},
 * a {@link Latency.Load} or a {@link Histogram}. A counter that a map lacks is zero. Adding, subtracting and comparing all go through one
 * operation, so the pieces of a recording always sum to the whole.
 */
final class Counters {
    private Counters() {}

    static <K, V> Map<K, V> withoutZeros(Map<K, V> counters) {
        Map<K, V> copy = new LinkedHashMap<>(counters);
        copy.values().removeIf(value -> value.equals(zeroLike(value)));
        return Collections.unmodifiableMap(copy);
    }

    static <K, V> Map<K, V> plus(Map<K, V> first, Map<K, V> second) {
        return first.isEmpty() ? second : combine(first, second, 1);
    }

    static <K, V> Map<K, V> minus(Map<K, V> later, Map<K, V> earlier) {
        return combine(later, earlier, -1);
    }

    /** Whether no counter is lower in {@code later} than in {@code earlier}. */
    static <K, V> boolean covers(Map<K, V> later, Map<K, V> earlier) {
        return minus(later, earlier).values().stream().noneMatch(Counters::isNegative);
    }

    @SuppressWarnings("unchecked")
    private static <K, V> Map<K, V> combine(Map<K, V> first, Map<K, V> second, int sign) {
        if (second.isEmpty()) {
            return first;
        }
        Map<K, V> result = new LinkedHashMap<>(first);
        second.forEach((key, value) ->
                result.compute(key, (_, held) -> (V) add(held == null ? zeroLike(value) : held, value, sign)));
        return result;
    }

    private static Object add(Object held, Object value, int sign) {
        return switch (value) {
            case Long count -> Math.addExact((Long) held, sign * count);
            case Double sum -> (Double) held + sign * sum;
            case Elapsed time -> sign > 0 ? ((Elapsed) held).plus(time) : ((Elapsed) held).minus(time);
            case Latency.Load load -> sign > 0 ? ((Latency.Load) held).plus(load) : ((Latency.Load) held).minus(load);
            default ->
                sign > 0 ? ((Histogram) held).plus((Histogram) value) : ((Histogram) held).minus((Histogram) value);
        };
    }

    private static Object zeroLike(Object value) {
        return switch (value) {
            case Long _ -> 0L;
            case Double _ -> 0.0;
            case Elapsed _ -> Elapsed.ZERO;
            case Latency.Load _ -> Latency.Load.ZERO;
            default -> Histogram.EMPTY;
        };
    }

    private static boolean isNegative(Object value) {
        return switch (value) {
            case Number number -> number.doubleValue() < 0;
            case Elapsed time -> time.compareTo(Elapsed.ZERO) < 0;
            case Latency.Load load -> load.isNegative();
            default -> ((Histogram) value).hasNegativeCount();
        };
    }
}
