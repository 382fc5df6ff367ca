package io.ttcensus.census.model;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map of tallies in the order first seen, without the empty ones. Maps that are made from one another share
 * their keys, so that comparing or subtracting two readings of a large mesh looks nothing up.
 */
public final class Tallies<K> extends AbstractMap<K, Tally> {
    private final Keys<K> keys;
    private final Object[] keysInOrder;
    private final @Nullable Tally[] values;
    private final int size;
    private final long ops;

    /** A set of keys that only grows. One thread builds maps on them, and any may read those maps. */
    public static final class Keys<K> {
        private final Map<K, Integer> places = new ConcurrentHashMap<>();
        private Object[] inOrder = new Object[0];

        private int placeOf(K key) {
            Integer known = places.get(key);
            if (known != null) {
                return known;
            }
            int place = places.size();
            if (place == inOrder.length) {
                inOrder = Arrays.copyOf(inOrder, place + place / 2 + 1);
            }
            inOrder[place] = key;
            places.put(key, place);
            return place;
        }
    }

    /** It is quickest when the same key objects come in the same order as before. */
    public static final class Builder<K> {
        private final Keys<K> keys;
        private @Nullable Tally[] values;
        private int next;

        public Builder(Keys<K> keys) {
            this.keys = keys;
            values = new Tally[keys.inOrder.length];
        }

        @SuppressWarnings("ReferenceEquality")
        public void add(K key, Tally tally) {
            int place = next < keys.inOrder.length && keys.inOrder[next] == key ? next : keys.placeOf(key);
            if (place >= values.length) {
                values = Arrays.copyOf(values, keys.inOrder.length);
            }
            Tally held = values[place];
            values[place] = held == null ? tally : held.plus(tally);
            next = place + 1;
        }

        public Tallies<K> build() {
            return new Tallies<>(keys, keys.inOrder, values);
        }
    }

    private Tallies(Keys<K> keys, Object[] keysInOrder, @Nullable Tally[] values) {
        this.keys = keys;
        this.keysInOrder = keysInOrder;
        this.values = values;
        int filled = 0;
        long all = 0;
        for (int i = 0; i < values.length; i++) {
            Tally tally = values[i];
            if (tally == null || tally.isEmpty()) {
                values[i] = null;
            } else {
                filled++;
                all += tally.ops() + tally.recoveredOps() + tally.failedOps() + tally.untimedOps();
            }
        }
        size = filled;
        ops = all;
    }

    static <K> Tallies<K> of(Map<K, Tally> map) {
        if (map instanceof Tallies<K> tallies) {
            return tallies;
        }
        Builder<K> builder = new Builder<>(new Keys<>());
        map.forEach((key, tally) -> {
            if (!tally.isEmpty()) {
                builder.add(key, tally);
            }
        });
        return builder.build();
    }

    /** Descriptors of every kind. It may wrap around. */
    long ops() {
        return ops;
    }

    Tallies<K> changed(UnaryOperator<Tally> change) {
        @Nullable Tally[] changed = values.clone();
        for (int i = 0; i < changed.length; i++) {
            Tally tally = changed[i];
            changed[i] = tally == null ? null : change.apply(tally);
        }
        return new Tallies<>(keys, keysInOrder, changed);
    }

    Tallies<K> plus(Tallies<K> other) {
        return isEmpty() ? other : combine(other, Tally::plus);
    }

    /** This must cover {@code earlier}. */
    @SuppressWarnings("ReferenceEquality")
    Tallies<K> minus(Tallies<K> earlier) {
        return combine(earlier, (now, then) -> now == then ? Tally.ZERO : now.minus(then));
    }

    @SuppressWarnings("ReferenceEquality")
    boolean covers(Tallies<K> earlier) {
        for (int i = 0; i < earlier.values.length; i++) {
            Tally then = earlier.values[i];
            Tally now = then == null ? null : at(placeOf(earlier, i));
            if (now != then && (now == null || then == null || !now.covers(then))) {
                return false;
            }
        }
        return true;
    }

    private Tallies<K> combine(Tallies<K> other, BinaryOperator<Tally> operation) {
        if (other.isEmpty()) {
            return this;
        }
        @Nullable Tally[] combined = values.clone();
        for (int i = 0; i < other.values.length; i++) {
            Tally theirs = other.values[i];
            if (theirs != null) {
                int place = placeOf(other, i);
                if (place < 0 || place >= combined.length) {
                    return of(Maps.merge(this, other, operation));
                }
                Tally ours = combined[place];
                combined[place] = ours == null ? theirs : operation.apply(ours, theirs);
            }
        }
        return new Tallies<>(keys, keysInOrder, combined);
    }

    /** The index in this map of the key that {@code other} has at {@code place}, or -1. */
    private int placeOf(Tallies<K> other, int place) {
        return keys.equals(other.keys) ? place : keys.places.getOrDefault(other.keyAt(place), -1);
    }

    private @Nullable Tally at(int place) {
        return place >= 0 && place < values.length ? values[place] : null;
    }

    @SuppressWarnings("unchecked")
    private K keyAt(int place) {
        return (K) keysInOrder[place];
    }

    @Override
    public @Nullable Tally get(@Nullable Object key) {
        return key == null ? null : at(keys.places.getOrDefault(key, -1));
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return get(key) != null;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void forEach(BiConsumer<? super K, ? super Tally> action) {
        for (int i = 0; i < values.length; i++) {
            Tally tally = values[i];
            if (tally != null) {
                action.accept(keyAt(i), tally);
            }
        }
    }

    @Override
    public Set<Entry<K, Tally>> entrySet() {
        List<Entry<K, Tally>> entries = new ArrayList<>(size);
        forEach((key, tally) -> entries.add(Map.entry(key, tally)));
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<K, Tally>> iterator() {
                return Collections.unmodifiableList(entries).iterator();
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return !(other instanceof Tallies<?> that && ops != that.ops) && super.equals(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
