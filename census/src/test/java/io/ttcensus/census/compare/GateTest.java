package io.ttcensus.census.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Planted;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class GateTest {
    private static final Gate GATE = new Gate(new BigDecimal("0.1"), Elapsed.ofNanos(1000), Gate.Scope.BOTH);
    private static final int PAIRS = 400;

    private static Diff diff(Workload base, Workload run) {
        Alignment alignment = new Alignment(run, List.of(base, run));
        return Diff.of(
                List.of(new Run(alignment.applyTo(base))), List.of(new Run(alignment.applyTo(run))), GATE, Set.of());
    }

    /** A small family on a line, beside one that makes most of the time. */
    private static Workload line(String family, int extraTiles, double fixed, double perTile) {
        Planted planted = new Planted().clean("big/-/1", 100, 2000);
        for (int tiles : List.of(16, 32, 64, 128)) {
            planted.clean(family + "/g/" + (tiles + extraTiles), 100, fixed + perTile * (tiles + extraTiles));
        }
        return planted.workload();
    }

    @Test
    void aRenamedFamilyIsComparedAndAPureRenameSavesNothing() {
        Diff pure = diff(line("old", 0, 10, 1), line("new", 0, 10, 1));

        assertThat(pure.total().orElseThrow().contributions()).isEmpty();
        assertThat(pure.comparedShare()).isCloseTo(1, within(1e-12));
        assertThat(diff(line("old", 0, 10, 1), line("new", 0, 16.3, 1.63)).regressedFamilies())
                .containsExactly("new");
    }

    @Test
    void aFamilyWithOtherWidthsIsNoRenameAndIsNotCountedAsCompared() {
        Diff diff = diff(line("old", 0, 10, 1), line("new", 1, 9, 1));

        assertThat(diff.missing()).hasSize(4);
        assertThat(diff.comparedShare()).isCloseTo(2000.0 / 2280, within(1e-9));
    }

    @Test
    void aNewWidthIsJudgedByTheBaselinesLine() {
        Diff slower = diff(line("f", 0, 10, 1), line("f", 1, 11.5, 1.15));

        assertThat(slower.regressedFamilies()).containsExactly("f");
        assertThat(slower.total().orElseThrow().contributions())
                .map(part -> part.name() + " " + part.extra())
                .containsExactly("slower f +4.260 ms", "other widths of f +400.0 µs");
        assertThat(diff(line("f", 0, 10, 1), line("f", 40, 10, 1)).regressedFamilies())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"15, 1, true, false", "10, 1.2, false, true", "5, 2, true, true", "10, 1, false, false"})
    void itSaysWhichCostMoved(double fixed, double perTile, boolean fixedChanged, boolean perTileChanged) {
        FitChange fit =
                diff(line("f", 0, 10, 1), line("f", 0, fixed, perTile)).fits().getFirst();

        assertThat(List.of(fit.fixedChanged(), fit.perTileChanged())).containsExactly(fixedChanged, perTileChanged);
        assertThat(fit.after().fixedSeconds()).isCloseTo(fixed * 1e-6, within(1e-12));
    }

    @Test
    void aCostThatMovesWithinItsErrorHasNotChanged() {
        Workload before = new Planted()
                .clean("f/g/10", 5, 21)
                .clean("f/g/20", 5, 28)
                .clean("f/g/30", 5, 41)
                .workload();
        Workload after = new Planted()
                .clean("f/g/10", 5, 19)
                .clean("f/g/20", 5, 32)
                .clean("f/g/30", 5, 40)
                .workload();

        assertThat(diff(before, after).fits().getFirst().sentence()).isEmpty();
    }

    @Test
    void aFunctionThatIsReallyAppliedTwiceKeepsItsOwnRow() {
        Diff diff = diff(
                new Planted()
                        .clean("f/exp/1", 1000, 10)
                        .clean("f/exp+exp/1", 10, 20)
                        .workload(),
                new Planted()
                        .clean("f/exp/1", 1000, 10)
                        .clean("f/exp+exp/1", 10, 40)
                        .workload());

        assertThat(diff.rows())
                .filteredOn(Change::isRegression)
                .map(Change::name)
                .containsExactly("f/exp+exp/1");
    }

    @Test
    void batchedTimeIsItsOwnContribution() {
        Steps steps = Steps.untimed(10, 10).with(Histogram.of(new long[] {0, 10}));
        Workload before = new Planted().clean("f/g/1", 10, 100).workload();
        Workload after = new Planted()
                .clean("f/g/1", 10, 100)
                .atDepth(4)
                .clean("b/g/1", 10, 300)
                .workload();
        Diff diff = diff(
                before.with(before.tallies(), Map.of(), steps.with(StepCounter.TIME, Elapsed.ofSeconds(1500e-6))),
                after.with(after.tallies(), Map.of(), steps.with(StepCounter.TIME, Elapsed.ofSeconds(4500e-6))));

        assertThat(diff.total().orElseThrow().contributions())
                .map(part -> part.name() + " " + part.extra())
                .containsExactly("batches of b +300.0 µs");
        assertThat(diff.comparedShare()).isCloseTo(0.25, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({"2, 14, false", "2, 70, true", "3, 14, true"})
    void aRowSeenOnceOrTwiceMustAlsoMoveTheTotal(int count, double micros, boolean fails) {
        assertThat(diff(
                                new Planted()
                                        .clean("big/g/1", 100, 100)
                                        .clean("f/g/1", count, 10)
                                        .workload(),
                                new Planted()
                                        .clean("big/g/1", 100, 100)
                                        .clean("f/g/1", count, micros)
                                        .workload())
                        .hasRegression())
                .isEqualTo(fails);
    }

    @Test
    void theBaselinesScatterCountsToo() {
        Workload after = new Planted().clean("f/g/1", 10, 115).workload();
        Workload scattered =
                new Planted().clean("f/g/1", 5, 70).clean("f/g/1", 5, 130).workload();

        assertThat(diff(scattered, after).regressedFamilies()).isEmpty();
        assertThat(diff(new Planted().clean("f/g/1", 10, 100).workload(), after).regressedFamilies())
                .containsExactly("f");
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(names = {"HOST", "KERNEL"})
    void noiseRarelyFailsAndASlowerFamilyNearlyAlwaysDoes(Clock clock) {
        Random random = new Random(clock.ordinal());
        int falseAlarms = 0;
        int caught = 0;
        for (int pair = 0; pair < PAIRS; pair++) {
            List<Run> base = List.of(noisy(random, clock, 1));
            falseAlarms += Diff.of(base, List.of(noisy(random, clock, 1)), GATE, Set.of())
                            .hasRegression()
                    ? 1
                    : 0;
            caught += Diff.of(base, List.of(noisy(random, clock, 1.15)), GATE, Set.of())
                            .hasRegression()
                    ? 1
                    : 0;
        }

        assertThat(falseAlarms).isLessThan(PAIRS / 100);
        assertThat(caught).isGreaterThanOrEqualTo(PAIRS * 99 / 100);
    }

    /** 20 families of 10 rows of 100 ops, whose times scatter by 30%. The first family's are multiplied by the factor. */
    private static Run noisy(Random random, Clock clock, double factor) {
        Map<DeviceKey, Tally> tallies = new LinkedHashMap<>();
        for (int row = 0; row < 200; row++) {
            int tiles = 1 + row % 10;
            double sum = 0;
            double squares = 0;
            for (int op = 0; op < 100; op++) {
                double seconds = (row < 10 ? factor : 1) * (20e-6 + 10e-6 * tiles) * (1 + 0.3 * random.nextGaussian());
                sum += seconds;
                squares += seconds * seconds;
            }
            tallies.put(
                    DeviceKey.unbatched(new Key("f" + row / 10, "g", tiles), 0),
                    Tally.clean(100, Elapsed.ofSeconds(sum), squares));
        }
        return new Run(Workload.of("w", clock, tallies, Steps.NONE));
    }
}
