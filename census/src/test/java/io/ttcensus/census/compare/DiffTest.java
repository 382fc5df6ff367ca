package io.ttcensus.census.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DecodePeriods;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.Planted;
import io.ttcensus.census.model.Rate;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
    private static final Gate GATE = new Gate(new BigDecimal("0.1"), Elapsed.ofNanos(1000), Gate.Scope.ROWS);

    @ParameterizedTest
    @CsvSource({
        "100, 110, UNCHANGED",
        "100, 110.001, SLOWER",
        "100, 50, FASTER",
        "2, 3, UNCHANGED",
        "2, 3.001, SLOWER",
        "0, 2, SLOWER"
    })
    void aMeanMustPassBothTheThresholdAndTheFloor(double before, double after, Gate.Outcome outcome) {
        Diff diff = diff(new Planted().clean("f/g/1", 3, before), new Planted().clean("f/g/1", 7, after));

        assertThat(diff.changes()).map(Change::outcome).containsExactly(outcome, outcome);
        assertThat(diff.hasRegression()).isEqualTo(outcome == Gate.Outcome.SLOWER);
    }

    @Test
    void aChangedMixOfShapesIsNoSlowdownAndUnsharedRowsAreOnlyListed() {
        Diff diff = diff(
                new Planted()
                        .clean("f/g/1", 99, 10)
                        .clean("f/g/2", 1, 900)
                        .replayed("f/g/2", 1, 2000)
                        .clean("f/gone/1", 1, 1),
                new Planted()
                        .clean("f/g/1", 1, 10)
                        .clean("f/g/2", 99, 900)
                        .replayed("f/g/2", 99, 2000)
                        .replayed("f/new/1", 50, 9000));

        assertThat(diff.hasRegression()).isFalse();
        assertThat(diff.families().getFirst().means().orElseThrow().change()).isZero();
        assertThat(diff.added()).containsExactly(Planted.key("f/new/1"));
        assertThat(diff.missing()).containsExactly(Planted.key("f/gone/1"));
    }

    @ParameterizedTest
    @CsvSource({"1, gaps between ops", "2, gaps between ops or waits for other chips"})
    void timeInWhichTheBusiestChipRanNothingMayBeAnotherChipsStall(int chips, String name) {
        Total total =
                Total.of(oneStep(chips, 1000), oneStep(chips, 1500), Set.of()).orElseThrow();

        assertThat(total.sentence()).endsWith("led by " + name + " (+500.0 µs).");
    }

    private static Run oneStep(int chips, long micros) {
        Planted planted = new Planted();
        IntStream.range(0, chips).forEach(chip -> planted.onChip(chip).clean("f/g/1", 1, 900));
        Map<StepCounter, Object> counters =
                Map.of(StepCounter.STEPS, 1L, StepCounter.TOKENS, 1L, StepCounter.TIME, Elapsed.ofNanos(1000 * micros));
        Steps steps = new Steps(
                counters, Histogram.of(new long[] {1}), Map.of(), DecodePeriods.NONE, Latency.NONE, StepLog.NONE);
        return new Run(Workload.of("w", Clock.KERNEL, planted.workload().tallies(), steps));
    }

    @Test
    void aReplayRateFailsWhenChanceDoesNotExplainItsRise() {
        Planted base = new Planted().clean("f/g/1", 200, 10).replayed("f/g/1", 2, 50);

        assertThat(diff(base, new Planted().clean("f/g/1", 2000, 10).replayed("f/g/1", 21, 99))
                        .hasRegression())
                .isFalse();
        assertThat(diff(base, new Planted().clean("f/g/1", 200, 10).replayed("f/g/1", 14, 50))
                        .hasRegression())
                .isTrue();
        assertThat(diff(base, new Planted().replayed("f/g/1", 3, 50)).hasRegression())
                .as("with nothing clean to compare")
                .isTrue();
    }

    /** The chances, from the hypergeometric distribution, are 0.0143, 0.0040, 0.0155, 0.0077, and two of about zero. */
    @ParameterizedTest
    @CsvSource({
        "0, 4, 4, 4, false",
        "0, 5, 5, 5, true",
        "0, 1000, 6, 1000, false",
        "0, 1000, 7, 1000, true",
        "1e9, 1e12, 1.09e9, 1e12, false",
        "1e9, 1e12, 1.2e9, 1e12, true"
    })
    void ratesAreComparedByFishersTestAndTheThreshold(
            double events, double among, double newEvents, double newAmong, boolean rose) {
        assertThat(new Rate(newEvents, newAmong).roseFrom(new Rate(events, among), 0.1))
                .isEqualTo(rose);
    }

    @Test
    void severalRunsCountByTheirBestRowByRow() {
        Planted base = new Planted().clean("f/g/1", 1, 100).clean("f/g/2", 1, 100);
        Planted first =
                new Planted().clean("f/g/1", 1, 200).clean("f/g/2", 1, 100).replayed("f/g/2", 1, 900);
        Planted second = new Planted().clean("f/g/1", 1, 100).clean("f/g/2", 1, 200);

        assertThat(diff(base, first).hasRegression() && diff(base, second).hasRegression())
                .isTrue();
        assertThat(diff(base, first, second).hasRegression()).isFalse();
    }

    private static Diff diff(Planted base, Planted... runs) {
        return Diff.of(
                List.of(new Run(base.workload())),
                Stream.of(runs).map(run -> new Run(run.workload())).toList(),
                GATE,
                Set.of());
    }

    @Test
    void onTheHostsClockOneStalledDescriptorIsNoiseAndManyAreNot() {
        Planted base = new Planted().clean("f/g/1", 100, 10);

        assertThat(diff(base, new Planted().clean("f/g/1", 99, 10).clean("f/g/1", 1, 900))
                        .hasRegression())
                .isFalse();
        assertThat(diff(base, new Planted().clean("f/g/1", 90, 10).clean("f/g/1", 10, 90))
                        .hasRegression())
                .isTrue();
    }

    @Test
    void replaysAndAFirstFailureInANewRowAreNamed() {
        Workload failing = Workload.of(
                "w",
                Clock.HOST,
                Map.of(
                        DeviceKey.unbatched(Planted.key("new/g/1"), 0),
                        Tally.unclean(0, Elapsed.ZERO, 0, 1, Elapsed.ZERO)),
                Steps.NONE);
        Planted base = new Planted().clean("f/g/1", 10, 10);
        Workload after = new Planted()
                .clean("f/g/1", 9, 10)
                .replayed("f/g/1", 1, 500)
                .workload()
                .plus(failing);

        Diff diff = Diff.of(List.of(new Run(base.workload())), List.of(new Run(after)), GATE, Set.of());

        assertThat(diff.regressedFamilies()).containsExactly("new");
        assertThat(diff.total().orElseThrow().contributions())
                .map(part -> part.name() + " " + part.extra())
                .containsExactly("replays of f +500.0 µs", "fewer f ops -10.00 µs");
    }
}
