package io.ttcensus.census.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.EndedHang;
import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.Activity;
import io.ttcensus.census.steps.Hang;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AttentionTest {
    private static final Instant NOW = Instant.parse("2026-01-02T12:00:00Z");

    @Test
    void aHostListsTheWorstFirstAndForgetsEventsAfterADay() {
        Activity hung = new Activity(Activity.State.HUNG, OptionalDouble.empty(), Optional.of(Hang.inStep(9)));
        List<Attention> items = Attention.onHost(
                List.of(
                        stalled("mild", 2, 1),
                        stalled("bad", 9, 23),
                        stalled("old", 99, 25),
                        endedInHang("killed", 1),
                        endedInHang("long ago", 25),
                        named("stuck")),
                Stream.empty(),
                Map.of("stuck", hung),
                List.of(),
                List.of(Attention.ofCard(Attention.Kind.CARD_DOWN, "It has left the bus.")),
                NOW);

        assertThat(items)
                .extracting(item -> item.kind().label() + " " + item.workload().orElse("-"))
                .containsExactly("hang stuck", "card_down -", "ended_hang killed", "slow_step bad", "slow_step mild");
    }

    private static Workload named(String name) {
        return Workload.of(name, Clock.HOST, Map.of(), Steps.NONE);
    }

    private static Workload endedInHang(String name, int hoursAgo) {
        return named(name)
                .with(Optional.of(new EndedHang(NOW.minus(Duration.ofHours(hoursAgo)), "an op has not ended")));
    }

    private static Workload stalled(String name, int seconds, int hoursAgo) {
        StepId id = new StepId(false, NOW.minus(Duration.ofHours(hoursAgo)).toEpochMilli() * 1_000_000);
        StepRecord.Slow slow = new StepRecord.Slow(
                Elapsed.ofSeconds(1), Culprit.inNoOp(Culprit.Kind.OUTSIDE, Elapsed.ofSeconds(seconds - 1)));
        return named(name)
                .with(new StepLog(
                        Map.of(),
                        List.of(new StepRecord(
                                id, Elapsed.ofSeconds(seconds), false, Optional.of(slow), 0, false, StepOps.NONE)),
                        List.of(),
                        List.of()));
    }
}
