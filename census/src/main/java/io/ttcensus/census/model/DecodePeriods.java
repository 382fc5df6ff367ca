package io.ttcensus.census.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * The latest stretches of wall time in which any process was decoding, oldest first. Overlapping periods are merged.
 * They tell ranks that work side by side from jobs that follow each other.
 *
 * @param knownSinceNanos earlier periods are left out, because some process no longer has its own from before then
 */
public record DecodePeriods(List<Period> all, long knownSinceNanos) {
    public static final DecodePeriods NONE = new DecodePeriods(List.of(), 0);
    private static final int KEPT = 256;

    /**
     * Moments are nanoseconds since 1970.
     *
     * @param activeNanos summed over the processes and streams that decoded in it, so at least its length
     */
    public record Period(long startNanos, long endNanos, long tokens, long activeNanos) {
        public Period {
            activeNanos = Math.max(activeNanos, endNanos - startNanos);
        }

        private Period from(long nanos) {
            double share = (double) (endNanos - nanos) / (double) (endNanos - startNanos);
            return nanos <= startNanos
                    ? this
                    : new Period(
                            nanos,
                            endNanos,
                            Math.round(share * (double) tokens),
                            Math.round(share * (double) activeNanos));
        }
    }

    public DecodePeriods {
        long known = knownSinceNanos;
        List<Period> merged = new ArrayList<>();
        all.stream()
                .filter(period -> period.endNanos > Math.max(known, period.startNanos))
                .map(period -> period.from(known))
                .sorted(Comparator.comparingLong(Period::startNanos))
                .forEach(period -> {
                    if (merged.isEmpty() || merged.getLast().endNanos < period.startNanos) {
                        merged.add(period);
                    } else {
                        Period last = merged.removeLast();
                        merged.add(new Period(
                                last.startNanos,
                                Math.max(last.endNanos, period.endNanos),
                                Math.addExact(last.tokens, period.tokens),
                                Math.addExact(last.activeNanos, period.activeNanos)));
                    }
                });
        all = List.copyOf(merged.subList(Math.max(0, merged.size() - KEPT), merged.size()));
        knownSinceNanos = merged.size() > KEPT ? all.getFirst().startNanos : known;
    }

    public DecodePeriods plus(DecodePeriods other) {
        return other.all.isEmpty()
                ? this
                : new DecodePeriods(
                        Stream.concat(all.stream(), other.all.stream()).toList(),
                        Math.max(knownSinceNanos, other.knownSinceNanos));
    }

    /** What came after {@code earlier}, whose periods are the beginnings of some of these. */
    DecodePeriods after(DecodePeriods earlier) {
        List<Period> later = new ArrayList<>();
        for (Period period : all) {
            long start = period.startNanos;
            long tokens = period.tokens;
            long active = period.activeNanos;
            for (Period old : earlier.all) {
                if (old.startNanos < period.endNanos && old.endNanos > period.startNanos) {
                    start = Math.max(start, old.endNanos);
                    tokens -= old.from(period.startNanos).tokens;
                    active -= old.from(period.startNanos).activeNanos;
                }
            }
            if (start < period.endNanos) {
                later.add(new Period(start, period.endNanos, Math.max(0, tokens), active));
            }
        }
        return new DecodePeriods(later, 0);
    }

    /** How many processes or streams decoded at once, on average over the time in which any did. */
    public double concurrency() {
        return all.isEmpty() ? 1 : sum(Period::activeNanos) / nanos();
    }

    /** Over these periods alone. */
    public OptionalDouble tokensPerSecond() {
        double tokens = sum(Period::tokens);
        return tokens == 0 ? OptionalDouble.empty() : OptionalDouble.of(1e9 * tokens / nanos());
    }

    private double nanos() {
        return sum(period -> period.endNanos - period.startNanos);
    }

    private double sum(ToLongFunction<Period> figure) {
        return all.stream().mapToLong(figure).asDoubleStream().sum();
    }
}
