package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Labelled;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Users' waits from one delivery of tokens to the next. A user is a request that has had its first token and not its last.
 *
 * @param byUsers by the number of users that one process had at each delivery
 * @param gaps the longest waits, and the latest long ones, from which a shorter window takes its own. The longest is first.
 */
public record Latency(SortedMap<Long, Load> byUsers, List<Gap> gaps) {
    public static final int LONGEST = 8;
    private static final int LATEST = 64;
    private static final Comparator<Gap> LONGEST_FIRST =
            Comparator.comparing(Gap::seconds).thenComparing(Gap::at).reversed();
    public static final Latency NONE = new Latency(new TreeMap<>(), List.of());

    /** What happened during a part of a wait. The order is that of the segment. */
    public enum Phase implements Labelled {
        /** A decode step ran for this user. */
        DECODE,
        /** Some request's prompt ran. */
        PREFILL,
        /** A decode step ran without this user. */
        UNSCHEDULED,
        /** No step ran. */
        HOST
    }

    /**
     * The sums over some of the time in which there were users.
     *
     * @param phases summed over all the waits
     * @param waits on {@link Scale#STEPS}
     */
    public record Load(Elapsed time, long tokens, Map<Phase, Elapsed> phases, Histogram waits) {
        public static final Load ZERO = new Load(Elapsed.ZERO, 0, Map.of(), Histogram.EMPTY);

        public Load {
            phases = Counters.withoutZeros(phases);
        }

        public Elapsed timeIn(Phase phase) {
            return phases.getOrDefault(phase, Elapsed.ZERO);
        }

        /** The sum of all the waits. */
        public Elapsed waited() {
            return phases.values().stream().reduce(Elapsed.ZERO, Elapsed::plus);
        }

        public Load plus(Load other) {
            return new Load(
                    time.plus(other.time),
                    Math.addExact(tokens, other.tokens),
                    Counters.plus(phases, other.phases),
                    waits.plus(other.waits));
        }

        Load minus(Load earlier) {
            return new Load(
                    time.minus(earlier.time),
                    tokens - earlier.tokens,
                    Counters.minus(phases, earlier.phases),
                    waits.minus(earlier.waits));
        }

        boolean isNegative() {
            return time.compareTo(Elapsed.ZERO) < 0
                    || tokens < 0
                    || !Counters.covers(phases, Map.of())
                    || waits.hasNegativeCount();
        }
    }

    /**
     * One wait that several users shared.
     *
     * @param at when it ended
     * @param phase the one that took most of it
     * @param promptTokens of the prefills that ran during it
     */
    public record Gap(Instant at, Elapsed seconds, long users, Phase phase, long promptTokens) {}

    public Latency {
        byUsers = Collections.unmodifiableSortedMap(new TreeMap<>(Counters.withoutZeros(byUsers)));
        List<Gap> all = gaps.stream().distinct().toList();
        gaps = Stream.concat(
                        all.stream().sorted(LONGEST_FIRST).limit(LONGEST),
                        all.stream()
                                .sorted(Comparator.comparing(Gap::at).reversed())
                                .limit(LATEST))
                .distinct()
                .sorted(LONGEST_FIRST)
                .toList();
    }

    public Load total() {
        return byUsers.values().stream().reduce(Load.ZERO, Load::plus);
    }

    public Latency plus(Latency other) {
        return other.equals(NONE)
                ? this
                : new Latency(
                        new TreeMap<>(Counters.plus(byUsers, other.byUsers)),
                        Stream.concat(gaps.stream(), other.gaps.stream()).toList());
    }

    Latency minus(Latency earlier) {
        Instant until =
                earlier.gaps.stream().map(Gap::at).max(Instant::compareTo).orElse(Instant.MIN);
        return new Latency(
                new TreeMap<>(Counters.minus(byUsers, earlier.byUsers)),
                gaps.stream().filter(gap -> gap.at.isAfter(until)).toList());
    }

    boolean covers(Latency earlier) {
        return Counters.covers(byUsers, earlier.byUsers);
    }
}
