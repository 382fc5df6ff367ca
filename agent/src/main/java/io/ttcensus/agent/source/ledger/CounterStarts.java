package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.source.history.Store;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** When the live view's counters began. It is saved with them, or an OTLP collector would count them again after a restart. */
public final class CounterStarts {
    private static final Store.Kind<Times> KIND = new Store.Kind<>("began", Times.class);

    /** No workload has this name. */
    private static final String HOST = "";

    private final Store store;
    private final InstantSource wall;
    private final Map<String, Times> byName = new HashMap<>();
    private @Nullable Shown shown;

    /** A name's rows begin again after it was shrunk, and its totals go on. */
    public record Times(Instant totals, Instant rows) {}

    /** All of them at one moment. */
    public record Shown(Map<String, Times> byName) {
        /** When an agent first ran since the boot. */
        public Instant host() {
            return Objects.requireNonNull(byName.get(HOST)).totals;
        }

        /** What was imported from an earlier release has the host's time. */
        public Times of(String workload) {
            return Objects.requireNonNull(byName.getOrDefault(workload, byName.get(HOST)));
        }
    }

    CounterStarts(Store store, InstantSource wall) {
        this.store = store;
        this.wall = wall;
        begin(HOST, wall.instant());
    }

    void load() throws IOException {
        store.forEach(KIND, byName::put);
        put(HOST, timesOf(HOST));
    }

    void discardSaved() throws IOException {
        store.forEach(KIND, (name, _) -> store.remove(KIND, name));
        putAll();
    }

    void putAll() {
        byName.forEach((name, times) -> store.put(KIND, name, times));
    }

    void begin(String name, Instant at) {
        put(name, new Times(at, at));
    }

    void beginRows(String name) {
        put(name, new Times(timesOf(name).totals, wall.instant()));
    }

    void forget(String name) {
        byName.remove(name);
        store.remove(KIND, name);
        shown = null;
    }

    Shown shown() {
        if (shown == null) {
            shown = new Shown(Map.copyOf(byName));
        }
        return shown;
    }

    private Times timesOf(String name) {
        return new Shown(byName).of(name);
    }

    private void put(String name, Times times) {
        byName.put(name, times);
        store.put(KIND, name, times);
        shown = null;
    }
}
