package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.util.Map;

/** The samples that are in no row, by reason, and the time of those that a full table dropped. */
public record Losses(Map<Loss, Long> counts, Elapsed droppedTime) {
    public static final Losses NONE = new Losses(Map.of(), Elapsed.ZERO);

    public Losses {
        counts = Counters.withoutZeros(counts);
    }

    public long count(Loss reason) {
        return counts.getOrDefault(reason, 0L);
    }

    public long count(Loss.Kind kind) {
        return kind.reasons().stream().map(this::count).reduce(0L, Math::addExact);
    }

    /** All lost samples, whatever the reason. It is a double so that the sum cannot overflow. */
    public double total() {
        return counts.values().stream().mapToDouble(Long::doubleValue).sum();
    }

    public Losses plus(Losses other) {
        return new Losses(Counters.plus(counts, other.counts), droppedTime.plus(other.droppedTime));
    }

    Losses minus(Losses other) {
        return new Losses(Counters.minus(counts, other.counts), droppedTime.minus(other.droppedTime));
    }

    boolean covers(Losses earlier) {
        return Counters.covers(counts, earlier.counts) && droppedTime.compareTo(earlier.droppedTime) >= 0;
    }
}
