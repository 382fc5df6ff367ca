package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.util.Map;

/** The samples that are in no row, by reason, and the time of those that a full table dropped. */
public record Losses(Map<Loss, Long> counts, Elapsed droppedTime) {
    public static final Losses NONE = new Losses(Map.of(), Elapsed.ZERO);

    public Losses {
        counts = Maps.copyWithout(counts, count -> count == 0);
    }

    public long count(Loss reason) {
        return counts.getOrDefault(reason, 0L);
    }

    public long count(Loss.Kind kind) {
        return kind.reasons().stream().map(this::count).reduce(0L, Math::addExact);
    }

    public Losses plus(Losses other) {
        return new Losses(Maps.merge(counts, other.counts, Math::addExact), droppedTime.plus(other.droppedTime));
    }

    Losses minus(Losses other) {
        return new Losses(Maps.merge(counts, other.counts, Math::subtractExact), droppedTime.minus(other.droppedTime));
    }

    boolean covers(Losses earlier) {
        return Maps.covers(counts, earlier.counts, (now, then) -> now >= then)
                && droppedTime.compareTo(earlier.droppedTime) >= 0;
    }
}
