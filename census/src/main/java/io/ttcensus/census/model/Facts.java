package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Labelled;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a source has stated about a workload, with the names that {@code ttc_set_fact} uses. */
public record Facts(Map<String, String> stated) {
    public static final Facts NONE = new Facts(Map.of());

    public Facts {
        stated = Collections.unmodifiableSortedMap(new TreeMap<>(stated));
    }

    /** Where the ops' times come from. */
    public enum Times implements Labelled {
        REALTIME_PROFILER,
        DEVICE_PROFILER,
        /** Taken from a profile of the same model. */
        LENT,
        /** Made up by a simulation, as are the times of its steps. */
        SIMULATED,
        NONE
    }

    /** What the count of tokens means, where it is not one for each live user. */
    public enum Tokens implements Labelled {
        BATCH_UNKNOWN,
        PARTIAL,
        /** A step makes one or more tokens for a single user. */
        ONE_USER
    }

    public static Facts timesFromProfile(String reason) {
        return new Facts(Map.of("times", Times.LENT.label(), "times_reason", reason, "times_remedy", ""));
    }

    public Optional<Times> times() {
        return among(Times.values(), "times");
    }

    public Optional<Tokens> tokens() {
        return among(Tokens.values(), "tokens");
    }

    /** Whether the source has found a step, under this name or another, if it says. */
    public Optional<Boolean> hasSeenSteps() {
        return Optional.ofNullable(stated.get("steps")).map("seen"::equals);
    }

    /** Why there are no better times, and how to get them. */
    public List<String> sentences() {
        return Stream.of("times_reason", "times_remedy")
                .map(name -> stated.getOrDefault(name, ""))
                .filter(text -> !text.isEmpty())
                .toList();
    }

    public Facts overriddenBy(Facts later) {
        return new Facts(Maps.merge(stated, later.stated, (_, value) -> value));
    }

    private <T extends Labelled> Optional<T> among(T[] values, String name) {
        return Arrays.stream(values)
                .filter(value -> value.label().equals(stated.get(name)))
                .findFirst();
    }
}
