package io.ttcensus.agent.source.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecentWindowTest {
    private static final long SLICE_NANOS = 10;

    private final Random random = new Random(1);

    private record Added(long sinceNanos, Census counts) {}

    @Test
    void itHoldsExactlyWhatWasAddedSinceItsOldestSliceBegan() {
        RecentWindow window = new RecentWindow(Duration.ofNanos(30 * SLICE_NANOS), Long.MAX_VALUE);
        Map<String, Census> totals = new HashMap<>();
        List<Added> added = new ArrayList<>();
        for (long now = -500, last = now;
                now < 3000;
                last = now, now += random.nextInt(50) == 0 ? 200 : random.nextInt(5)) {
            String segment = "segment " + random.nextInt(3);
            Census before = totals.getOrDefault(segment, Census.EMPTY);
            Census more = sample();
            long since = totals.containsKey(segment) ? last : now - random.nextInt(400);
            totals.put(segment, before.plus(more));
            window.add(segment, before, totals.get(segment), since);
            added.add(new Added(since, more));
            if (random.nextInt(20) == 0) {
                window.finish(segment);
                totals.remove(segment);
            }
            if (random.nextInt(100) == 0) {
                window.forget("b");
                added.replaceAll(
                        each -> new Added(each.sinceNanos(), each.counts().without(Set.of("b"))));
            }

            long oldest = Math.floorDiv(now, SLICE_NANOS) - 30;
            added.removeIf(each -> Math.floorDiv(each.sinceNanos(), SLICE_NANOS) < oldest);
            assertThat(counts(window.parts(now).get()))
                    .isEqualTo(counts(added.stream().map(Added::counts)));
        }
    }

    /** Clean, replayed, and too long for a packed cell. Their squares are exact, so that their order is of no account. */
    private Census sample() {
        Tally tally = switch (random.nextInt(5)) {
            case 0 -> Tally.unclean(1, Elapsed.ofSeconds(3), 2, 0, Elapsed.ZERO);
            case 1 -> Tally.clean(Elapsed.ofSeconds(20_000));
            default -> Tally.clean(Elapsed.ofSeconds(random.nextInt(4)));
        };
        DeviceKey deviceKey = DeviceKey.unbatched(new Key("f", "g", 1 + random.nextInt(8)), random.nextInt(2));
        return Census.of(Workload.of(
                random.nextBoolean() ? "a" : "b", Clock.HOST, Map.of(deviceKey, tally), Steps.untimed(1, 2)));
    }

    private static Map<String, List<Object>> counts(Stream<Census> parts) {
        Map<String, List<Object>> counts = new HashMap<>();
        Census.sum(parts).workloads().stream()
                .filter(workload ->
                        !workload.tallies().isEmpty() || !workload.steps().equals(Steps.NONE))
                .forEach(workload -> counts.put(workload.name(), List.of(workload.tallies(), workload.steps())));
        return counts;
    }

    @Test
    void variantsLeaveTheWindowWithTheirRows() {
        DeviceKey deviceKey = DeviceKey.unbatched(new Key("Matmul", "-", 1), 0);
        Tally tally = Tally.clean(Elapsed.ofNanos(5)).plus(Tally.untimed(2));
        RecentWindow window = new RecentWindow(Duration.ofSeconds(30), Long.MAX_VALUE);
        window.add(
                "segment",
                Census.EMPTY,
                Census.of(Workload.of("w", Clock.KERNEL, Map.of(deviceKey, tally), Steps.NONE)
                        .withVariants(Map.of(new Variant(deviceKey, "cores=1"), tally))),
                0);

        assertThat(Census.sum(window.parts(5_000_000_000L).get())
                        .workloads()
                        .getFirst()
                        .variants())
                .containsValue(tally);
        assertThat(Census.sum(window.parts(60_000_000_000L).get()).workloads())
                .allMatch(workload ->
                        workload.tallies().isEmpty() && workload.variants().isEmpty());
    }
}
