package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A census's rows, variants and steps in a quarter of the memory, for keeping many that are seldom read. */
public final class PackedCounts {
    private final List<Part> parts;

    private record Part(String name, Clock clock, Steps steps, Tallies<Cell> cells, Tallies<Variant> variants) {}

    private static final class Tallies<K> {
        private static final int WORDS = 3;

        private final List<K> keys;
        private final long[] words;
        /** Those that three words cannot hold: with replays or failures, or with hours. */
        private final Map<K, Tally> rest = new LinkedHashMap<>();

        Tallies(Map<K, Tally> tallies) {
            keys = new ArrayList<>(tallies.size());
            words = new long[WORDS * tallies.size()];
            tallies.forEach((key, tally) -> {
                BigInteger femtos = tally.time().femtos();
                if (femtos.bitLength() < Long.SIZE && tally.withoutClean().equals(Tally.ZERO)) {
                    int at = WORDS * keys.size();
                    words[at] = tally.ops();
                    words[at + 1] = femtos.longValue();
                    words[at + 2] = Double.doubleToRawLongBits(tally.squaredSeconds());
                    keys.add(key);
                } else {
                    rest.put(key, tally);
                }
            });
        }

        Map<K, Tally> unpack() {
            Map<K, Tally> tallies = new LinkedHashMap<>(rest);
            for (int i = 0; i < keys.size(); i++) {
                int at = WORDS * i;
                tallies.put(
                        keys.get(i),
                        Tally.clean(
                                words[at], Elapsed.ofFemtos(words[at + 1]), Double.longBitsToDouble(words[at + 2])));
            }
            return tallies;
        }
    }

    public PackedCounts(Census census) {
        parts = census.workloads().stream()
                .map(each -> new Part(
                        each.name(),
                        each.clock(),
                        each.steps(),
                        new Tallies<>(each.cells()),
                        new Tallies<>(each.variants())))
                .toList();
    }

    public Census unpack() {
        return new Census(parts.stream()
                .map(part -> Workload.of(part.name, part.clock, part.cells.unpack(), part.steps)
                        .withVariants(part.variants.unpack()))
                .toList());
    }
}
