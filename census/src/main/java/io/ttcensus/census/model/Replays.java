package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What came just before replays, and the latest replays and failures, oldest first. */
public record Replays(Map<Predecessor, Long> causes, List<ReplayEvent> latest) {
    public static final int KEPT = 256;
    public static final Replays NONE = new Replays(Map.of(), List.of());

    /** A replayed descriptor and the one that last ended on the same chip. */
    public record Predecessor(Key replayed, Key after) {}

    /** One replay or failure. {@code at} is when its bracket ended. */
    public record ReplayEvent(
            Instant at, DeviceKey deviceKey, boolean failed, Elapsed time, long rearms, Optional<Key> after) {}

    public Replays {
        causes = Counters.withoutZeros(causes);
        latest = latest.stream()
                .sorted(Comparator.comparing(ReplayEvent::at))
                .skip(Math.max(0, latest.size() - KEPT))
                .toList();
    }

    public Replays plus(Replays other) {
        return new Replays(
                Counters.plus(causes, other.causes),
                Stream.concat(latest.stream(), other.latest.stream()).toList());
    }
}
