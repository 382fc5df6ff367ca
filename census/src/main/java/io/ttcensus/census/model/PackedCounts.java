package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.math.BigInteger;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A census's rows, variants and steps in a quarter of the memory, for keeping many that are seldom read. */
public final class PackedCounts {
    private final List<Part> parts;

    private record Part(Workload rest, Packed<DeviceKey> tallies, Packed<Variant> variants) {}

    /** {@code rest} has the tallies that do not fit in five longs: those with replays, failures, warm-up or hours of time. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Packed<K>(List<K> keys, long[] words, Map<K, Tally> rest) {
        private static final int WORDS = 5;

        static <K> Packed<K> pack(Map<K, Tally> all) {
            List<K> keys = new ArrayList<>();
            LongBuffer words = LongBuffer.allocate(WORDS * all.size());
            Map<K, Tally> rest = new HashMap<>();
            all.forEach((key, tally) -> {
                BigInteger femtos = tally.time().femtos();
                if (femtos.bitLength() < Long.SIZE
                        && tally.uncleanOps() == 0
                        && tally.warmUpOps() == 0
                        && tally.stallTime().femtos().bitLength() < Long.SIZE) {
                    keys.add(key);
                    words.put(tally.untimedOps())
                            .put(tally.ops())
                            .put(femtos.longValue())
                            .put(Double.doubleToRawLongBits(tally.squaredSeconds()))
                            .put(tally.stallTime().femtos().longValue());
                } else {
                    rest.put(key, tally);
                }
            });
            return new Packed<>(List.copyOf(keys), words.array(), rest);
        }

        long size() {
            return (long) keys.size() + rest.size();
        }

        Map<K, Tally> unpack() {
            Map<K, Tally> all = new LinkedHashMap<>(rest);
            LongBuffer next = LongBuffer.wrap(words);
            for (K key : keys) {
                all.put(
                        key,
                        Tally.untimed(next.get())
                                .withClean(
                                        next.get(),
                                        Elapsed.ofFemtos(next.get()),
                                        Double.longBitsToDouble(next.get()),
                                        0,
                                        Elapsed.ZERO,
                                        Elapsed.ofFemtos(next.get())));
            }
            return all;
        }
    }

    public PackedCounts(Census census) {
        parts = census.workloads().stream()
                .map(all -> new Part(
                        all.with(Map.of(), Map.of(), all.steps()),
                        Packed.pack(all.tallies()),
                        Packed.pack(all.variants())))
                .toList();
    }

    /** How many per-chip rows and variants it holds. */
    public long size() {
        return parts.stream()
                .mapToLong(part -> part.tallies.size() + part.variants.size())
                .sum();
    }

    public Census unpack() {
        return new Census(parts.stream()
                .map(part -> part.rest.with(part.tallies.unpack(), part.variants.unpack(), part.rest.steps()))
                .toList());
    }
}
