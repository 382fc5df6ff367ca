package io.ttcensus.census.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Planted;
import io.ttcensus.census.model.time.Elapsed;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
    private static final Gate GATE = new Gate(new BigDecimal("0.1"), Elapsed.ofNanos(1000));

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

    @Test
    void aReplayRateThatRisesFailsEvenWithNothingCleanToCompare() {
        Planted base = new Planted().clean("f/g/1", 2, 10).replayed("f/g/1", 1, 50);

        assertThat(diff(base, new Planted().clean("f/g/1", 200, 10).replayed("f/g/1", 100, 99))
                        .hasRegression())
                .isFalse();
        assertThat(diff(base, new Planted().clean("f/g/1", 200, 10).replayed("f/g/1", 101, 50))
                        .hasRegression())
                .isTrue();
        assertThat(diff(base, new Planted().replayed("f/g/1", 1, 50)).hasRegression())
                .isTrue();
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

    @Test
    void aLadderSplitsARowIntoRoundTripAndCostPerCopy() {
        Planted planted = new Planted().clean("unbatched/g/1", 1, 10);
        List.of(1, 2, 4, 8).forEach(depth -> planted.atDepth(depth).clean("f/g/128", 5, 60 + 25 * depth));

        assertThat(LadderRow.of(planted.workload())).singleElement().satisfies(row -> {
            assertThat(((Fit.Line) row.fit()).fixedSeconds()).isEqualTo(60e-6);
            assertThat(((Fit.Line) row.fit()).perTileSeconds()).isEqualTo(25e-6);
        });
    }

    private static Diff diff(Planted base, Planted... runs) {
        return Diff.of(base.workload(), Stream.of(runs).map(Planted::workload).toList(), GATE);
    }
}
