package io.ttcensus.census.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * The latest stretches of wall time in which any process was decoding, oldest first. Those that overlap are one.
 *
 * @param knownSinceNanos some process has forgotten its spells before this, so those of the others do not count either
 */
public record Spells(List<Spell> all, long knownSinceNanos) {
    public static final Spells NONE = new Spells(List.of(), 0);
    private static final int KEPT = 256;

    /** Times are nanoseconds since 1970. */
    public record Spell(long startNanos, long endNanos, long tokens) {
        private Spell from(long nanos) {
            return nanos <= startNanos
                    ? this
                    : new Spell(
                            nanos,
                            endNanos,
                            Math.round(
                                    (double) tokens * (double) (endNanos - nanos) / (double) (endNanos - startNanos)));
        }
    }

    public Spells {
        long known = knownSinceNanos;
        List<Spell> merged = new ArrayList<>();
        all.stream()
                .filter(spell -> spell.endNanos > Math.max(known, spell.startNanos))
                .map(spell -> spell.from(known))
                .sorted(Comparator.comparingLong(Spell::startNanos))
                .forEach(spell -> {
                    if (merged.isEmpty() || merged.getLast().endNanos < spell.startNanos) {
                        merged.add(spell);
                    } else {
                        Spell last = merged.removeLast();
                        merged.add(new Spell(
                                last.startNanos,
                                Math.max(last.endNanos, spell.endNanos),
                                Math.addExact(last.tokens, spell.tokens)));
                    }
                });
        all = List.copyOf(merged.subList(Math.max(0, merged.size() - KEPT), merged.size()));
        knownSinceNanos = merged.size() > KEPT ? all.getFirst().startNanos : known;
    }

    public Spells plus(Spells other) {
        return other.all.isEmpty()
                ? this
                : new Spells(
                        Stream.concat(all.stream(), other.all.stream()).toList(),
                        Math.max(knownSinceNanos, other.knownSinceNanos));
    }

    /** What came after {@code earlier}, whose spells are the beginnings of some of these. */
    Spells after(Spells earlier) {
        List<Spell> later = new ArrayList<>();
        for (Spell spell : all) {
            long start = spell.startNanos;
            long tokens = spell.tokens;
            for (Spell old : earlier.all) {
                if (old.startNanos < spell.endNanos && old.endNanos > spell.startNanos) {
                    start = Math.max(start, old.endNanos);
                    tokens -= old.from(spell.startNanos).tokens;
                }
            }
            if (tokens > 0) {
                later.add(new Spell(start, spell.endNanos, tokens));
            }
        }
        return new Spells(later, 0);
    }

    public OptionalDouble tokensPerSecond() {
        double nanos = all.stream()
                .mapToDouble(spell -> (double) (spell.endNanos - spell.startNanos))
                .sum();
        double tokens = all.stream().mapToDouble(spell -> (double) spell.tokens).sum();
        return tokens == 0 ? OptionalDouble.empty() : OptionalDouble.of(1e9 * tokens / nanos);
    }
}
