package io.ttcensus.probe;

import static io.ttcensus.testing.StepLines.ops;
import static io.ttcensus.testing.StepLines.repeat;
import static io.ttcensus.testing.StepLines.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StepRecordsTest extends EachBuild {
    private static final String USUAL = step(30, "0 mm 20", "0 add 5", "1 mm 20");

    private static String stalled(double millis) {
        return step(30 + millis, "0 mm 20", "0 add 5", "1 mm " + (20 + millis));
    }

    private StepLog log() {
        return workload().log();
    }

    private static Culprit culpritOf(StepRecord step) {
        return step.slow().orElseThrow().culprit();
    }

    private static long millis(Elapsed time) {
        return Math.round(time.seconds() * 1e3);
    }

    private List<Long> slowMillis() {
        return log().slowestFirst().stream().map(each -> millis(each.time())).toList();
    }

    @Test
    void aSlowStepOutlivesThousandsOfUsualOnesBesideTheLatestAndATypicalOne() {
        run(repeat(20, USUAL) + stalled(700) + repeat(3000, USUAL) + step(31) + step(32, "0 mm 22"));
        StepRecord slow = log().slowestFirst().getFirst();

        assertThat(log().slowCounts()).isEqualTo(Map.of("mm", 1L));
        assertThat(culpritOf(slow).phrase()).isEqualTo("700.0 ms more than usual in mm/g/8 on chip 1");
        assertThat(millis(slow.slow().orElseThrow().typical())).isEqualTo(30);
        assertThat(slow.ops())
                .map(op -> tuple(op.deviceKey().device(), op.deviceKey().key().family(), op.startNanos(), op.nanos()))
                .containsExactly(
                        tuple(0L, "mm", 0L, 20_000_000L),
                        tuple(0L, "add", 20_000_000L, 5_000_000L),
                        tuple(1L, "mm", 0L, 720_000_000L));
        assertThat(log().typical().orElseThrow().ops()).hasSize(3);
        assertThat(log().records()).hasSizeLessThanOrEqualTo(5);
        assertThat(millis(log().records().getLast().time())).isEqualTo(32);
        assertThat(log().timings()).hasSize(StepLog.TIMINGS);
    }

    @Test
    void bracketsAreKeptInOrderWithTheirStartsThreadsRearmsAndFailures() {
        run("""
                key 2 first g 1
                step-begin 9
                begin 0
                sleep 0.002
                end 0
                key 3 second g 1
                described cores=8
                begin 0
                rearm 0
                rearm 0
                end 0
                begin 0
                fail 0
                begin 0
                end-elsewhere 0
                step-end 9 1 -1 -1
                """);
        StepRecord step = log().records().getFirst();
        List<StepOps.Op> ops = step.ops().stream()
                .sorted(Comparator.comparingLong(StepOps.Op::startNanos))
                .toList();

        assertThat(ops)
                .map(op -> tuple(op.deviceKey().device(), op.spec(), op.thread(), op.rearms(), op.failed()))
                .containsExactly(
                        tuple(2L, "", 1, 0, false),
                        tuple(3L, "cores=8", 1, 2, false),
                        tuple(3L, "cores=8", 1, 0, true),
                        tuple(3L, "cores=8", 2, 0, false));
        assertThat(step.ops().hasStarts()).isTrue();
        assertThat(ops.get(0).nanos()).isBetween(1_900_000L, ops.get(1).startNanos());
        assertThat(ops.getLast().startNanos()).isLessThan(step.time().ceilNanos());
    }

    @Test
    void theSlowestAndTheNewestAreKeptAndAllAreCounted() {
        run(repeat(10, USUAL)
                + IntStream.range(0, 20)
                        .mapToObj(i -> stalled(1000 - 10 * i) + repeat(8, USUAL))
                        .collect(Collectors.joining()));

        assertThat(slowMillis()).containsExactly(1030L, 1020L, 1010L, 1000L, 990L, 860L, 850L, 840L);
        assertThat(log().slowCounts()).isEqualTo(Map.of("mm", 8L, Culprit.UNKNOWN, 12L));
    }

    @Test
    void oldStallsGiveWayToNewerSmallerOnes() {
        int day = 86_400;
        BiFunction<Integer, Integer, String> aged =
                (millis, age) -> ops("0 mm " + millis) + "late-step 1 %s -1 %d\n".formatted(millis / 1e3, age);
        run(repeat(10, aged.apply(30, 3 * day))
                + repeat(8, aged.apply(5000, 3 * day) + aged.apply(30, 3 * day).repeat(8))
                + repeat(8, aged.apply(100, 0) + aged.apply(30, 0).repeat(8)));

        assertThat(slowMillis()).hasSize(8).containsOnly(100L);
    }

    /** The second is more than a thread's ring buffer holds. */
    @ParameterizedTest
    @ValueSource(ints = {2000, 70_000})
    void aStepWithMoreOpsThanFitIsCutAndStillHasItsCulprit(int more) {
        run(repeat(20, USUAL)
                + "key 0 add g 8\nrecord 1e-9 " + more + "\n"
                + step(730, "1 mm 720", "0 mm 20", "0 add 5")
                + stalled(300));
        StepRecord cut = log().slowestFirst().getFirst();

        assertThat(cut.isCut()).isTrue();
        assertThat(cut.opCount()).isEqualTo(more + 3);
        assertThat(cut.ops()).hasSizeBetween(1, more - 1);
        assertThat(culpritOf(cut).phrase()).isEqualTo("700.0 ms more than usual in mm/g/8 on chip 1");
        assertThat(log().slowestFirst().getLast().isCut()).isFalse();
        assertThat(millis(culpritOf(log().slowestFirst().getLast()).extra())).isEqualTo(300);
    }

    @Test
    void aStallThatItsThreadHasOverwrittenIsCountedAndNotBlamedOnAnythingElse() {
        run(repeat(20, USUAL) + ops("1 mm 720") + "key 0 add g 8\nrecord 1e-9 70000\n"
                + step(730, "0 mm 20", "0 add 5"));

        assertThat(log().slowCounts()).isEqualTo(Map.of(Culprit.UNKNOWN, 1L));
        assertThat(log().slowestFirst().getFirst().opCount()).isEqualTo(70_003);
    }

    @Test
    void theOpsOfAnotherWorkloadThatFillTheRingBufferDoNotCutAStep() {
        run(repeat(20, USUAL) + "workload other NULL\nrecord 1e-9 70000\nworkload w NULL\n" + stalled(300));

        assertThat(log().slowestFirst().getFirst().isCut()).isFalse();
        assertThat(log().slowCounts()).isEqualTo(Map.of("mm", 1L));
    }

    @Test
    void everySlowStepIsCountedWhenThreadsOfDifferentPacesEndStepsTogether() {
        run("key 0 mm g 8\nsteps-together 4 4000\n");

        assertThat(log().slowCount()).isEqualTo(4 * 4000 / 16);
        assertThat(log().slowestFirst()).hasSize(8);
    }

    @Test
    void eachOldStallIsComparedWithATypicalStepOfItsOwnTime() {
        run(IntStream.rangeClosed(1, 8)
                        .mapToObj(era -> repeat(40, step(100 + 10 * era, "0 mm 100", "0 attention " + 10 * era))
                                + step(200 + 12 * era, "0 mm " + (200 + 2 * era), "0 attention " + 10 * era))
                        .collect(Collectors.joining())
                + repeat(40, step(200, "0 mm 180", "0 attention 20")));

        assertThat(log().slowestFirst())
                .map(step -> millis(culpritOf(step).extra()))
                .containsExactly(116L, 114L, 112L, 110L, 108L, 106L, 104L, 102L);
        assertThat(log().slowCounts()).isEqualTo(Map.of("mm", 8L));
    }

    @Test
    void theExtraTimeOfChipsThatTakeTurnsIsAddedUp() {
        IntFunction<String> turns = millis -> IntStream.range(0, 4)
                        .mapToObj(chip ->
                                "key %d mm g 8\nat %s %s 0\n".formatted(chip, chip * millis / 1e3, millis / 1e3))
                        .collect(Collectors.joining())
                + step(4 * millis);
        run(repeat(20, turns.apply(5)) + turns.apply(20));

        assertThat(culpritOf(log().slowestFirst().getFirst()).phrase())
                .isEqualTo("15.00 ms more than usual in mm/g/8 on chip 0");
    }

    @Test
    void aStepOfAWholeMeshIsKeptWholeAndASecondSuchWorkloadGetsWhatSpaceIsLeft() {
        String mesh = repeat(5, repeatedOnChips() + "record-step 1 0.03\n");
        run(mesh + "workload second NULL\n" + mesh);
        StepRecord second =
                census().workload("second").orElseThrow().log().records().getLast();

        assertThat(log().records().getLast().ops()).hasSize(32 * 1500);
        assertThat(log().records().getLast().isCut()).isFalse();
        assertThat(second.isCut()).isTrue();
        assertThat(second.ops()).isNotEmpty();
    }

    private static String repeatedOnChips() {
        return IntStream.range(0, 32)
                .mapToObj("key %d mm g 8\nrecord 1e-5 1500\n"::formatted)
                .collect(Collectors.joining());
    }

    @Test
    void aReplayIsNamedAsSuch() {
        run(repeat(20, USUAL) + step(530, "0 mm 20", "0 add 505 2", "1 mm 20"));

        assertThat(culpritOf(log().slowestFirst().getFirst()).phrase())
                .isEqualTo("500.0 ms more than usual in a replay of add/g/8 on chip 0");
    }

    @Test
    void timeInNoOpIsOutsideOpsUnlessSomeWereNotTimed() {
        run(repeat(20, USUAL) + step(530, "0 mm 20", "0 add 5", "1 mm 20") + "untimed 1\n"
                + step(330, "0 mm 20", "0 add 5"));

        assertThat(log().slowestFirst())
                .map(step -> culpritOf(step).kind())
                .containsExactly(Culprit.Kind.OUTSIDE, Culprit.Kind.UNTIMED);
        assertThat(log().slowCounts()).isEqualTo(Map.of(Culprit.OUTSIDE_OPS, 1L, Culprit.UNKNOWN, 1L));
    }

    @Test
    void warmUpJitterAHostsNoiseAndALongerPromptAreNotSlow() {
        Random chance = new Random(1);
        run(step(9000, "0 compile 8000")
                + stalled(400)
                + stalled(100)
                + IntStream.range(0, 500)
                        .mapToObj(_ -> stalled(chance.nextDouble(-5, 10)))
                        .collect(Collectors.joining())
                + "record-step 20 0.6\nworkload quick NULL\n"
                + repeat(40, step(1, "0 mm 1"))
                + step(9, "0 mm 9"));

        assertThat(census().workloads())
                .hasSize(2)
                .allMatch(each -> each.log().slowCounts().isEmpty());
    }

    @Test
    void aLastingSlowDownIsSlowOnlyUntilItIsUsual() {
        run(repeat(40, USUAL) + repeat(100, stalled(60)));

        assertThat(log().slowCounts()).isEqualTo(Map.of("mm", 8L, Culprit.UNKNOWN, 24L));
    }

    @Test
    void aRowThatGrowsIsNamedWithItsFirstAndLatestTimesAndNoisyOnesAreNot() {
        Random chance = new Random(2);
        run(IntStream.range(0, 1000)
                .mapToObj(position -> step(
                        30,
                        "0 attention " + (2 + position * 0.004) * chance.nextDouble(0.98, 1.02),
                        "0 mm " + 10 * chance.nextDouble(0.7, 1.3),
                        "1 add " + (chance.nextInt(20) == 0 ? 4 : 1)))
                .collect(Collectors.joining()));

        assertThat(log().growth()).singleElement().satisfies(growth -> {
            assertThat(growth.key().family()).isEqualTo("attention");
            assertThat(growth.earliest().seconds()).isBetween(1.9e-3, 2.1e-3);
            assertThat(growth.latest().seconds()).isBetween(5.8e-3, 6.2e-3);
        });
    }

    @Test
    void whereSequencesComeAndGoGrowthFollowsTheContext() {
        run(IntStream.range(0, 1000)
                .map(step -> step % 97)
                .mapToObj(
                        context -> ops("0 attention " + (2 + context * 0.02)) + "late-step 1 0.03 " + context + " 0\n")
                .collect(Collectors.joining()));

        assertThat(log().growth()).singleElement().satisfies(growth -> {
            assertThat(growth.earliest().seconds()).isBetween(2e-3, 2.2e-3);
            assertThat(growth.latest().seconds()).isBetween(3.7e-3, 4e-3);
        });
    }

    @Test
    void aForkedChildKeepsItsOwnSteps() {
        String child = (USUAL.repeat(9) + stalled(200));
        run(repeat(20, USUAL) + "fork " + child.lines().count() + "\n" + child + stalled(700));

        assertThat(slowMillis()).containsExactly(730L, 230L);
    }
}
