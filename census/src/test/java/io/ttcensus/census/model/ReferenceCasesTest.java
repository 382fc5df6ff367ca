package io.ttcensus.census.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReferenceCasesTest {
    private final Replayed replays = new Replayed();
    private Recorder recorder = new Recorder(Limits.DEFAULT);

    @Test
    void aRowIsFamilyFunctionAndTilesInOrderOfFirstSight() {
        clean("eltwise/add/128", 1, 100);
        clean("eltwise/add/128", 1, 200);
        clean("eltwise/silu_mul/128", 1, 100);
        clean("render-widen/add/128", 1, 100);
        clean("eltwise/add/384", 1, 100);
        clean("eltwise/add/128", 1, 300);

        assertThat(workload().rows())
                .map(row -> row.key().toString())
                .containsExactly("eltwise/add/128", "eltwise/silu_mul/128", "render-widen/add/128", "eltwise/add/384");
        assertThat(family("eltwise").total().ops()).isEqualTo(5);
        assertThat(family("eltwise").fit().widths()).isEqualTo(2);
        assertThat(family("eltwise").total().time()).isEqualTo(Elapsed.ofNanos(800_000));
        assertThat(workload().total().ops()).isEqualTo(6);
        assertThat(Family.in(workload(), "gdn")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"8, 48, 24", "1, 500, 1"})
    void aPlantedLineComesBackAtAnyWeightsBesideAnotherFamily(int few, int middle, int wide) {
        clean("eltwise/add/4", few, 60 + 1.7 * 4);
        clean("eltwise/add/128", middle, 60 + 1.7 * 128);
        clean("eltwise/add/384", wide, 60 + 1.7 * 384);
        assertLine("eltwise", 60e-6, 1.7e-6, Verdict.GOOD);

        clean("reduce/sum/10", 3, 204);
        clean("reduce/sum/1000", 7, 600);
        assertLine("reduce", 200e-6, 0.4e-6, Verdict.TWO_WIDTHS);
        assertLine("eltwise", 60e-6, 1.7e-6, Verdict.GOOD);
    }

    @Test
    void rowsWeighByTheirOps() {
        clean("f/g/1", 1, 1);
        clean("f/g/2", 1, 2);
        clean("f/g/3", 1, 10);
        Fit.Line even = (Fit.Line) family("f").fit();
        clean("f/g/3", 99, 10);
        Fit.Line weighted = (Fit.Line) family("f").fit();

        assertThat(weighted.perTileSeconds()).isNotCloseTo(even.perTileSeconds(), withinPercentage(1));
        assertThat(weighted.fixedSeconds()).isNotCloseTo(even.fixedSeconds(), withinPercentage(1));
    }

    @Test
    void twoFunctionsAtOneWidthGiveNoLine() {
        clean("eltwise/add/128", 1, 100);
        clean("eltwise/mul/128", 1, 300);

        assertThat(family("eltwise").fit()).isEqualTo(new Fit.NoLine(Verdict.ONE_WIDTH, 1));
    }

    @Test
    void replaysStayOutOfTheCleanMean() {
        clean("gdn/conv/256", 4, 738.2);
        replayed("gdn/conv/256", 4, 4502);

        assertThat(workload().rows()).singleElement().satisfies(row -> {
            assertThat(row.total().meanSeconds()).isEqualTo(738.2e-6);
            assertThat(row.total().recoveredTime().seconds()).isEqualTo(0.018008);
            assertThat(row.total().rearms()).isEqualTo(4);
        });
    }

    @Test
    void aWidthThatOnlyReplayedIsNotInTheFit() {
        clean("gdn/conv/128", 3, 67.3 + 4.52 * 128);
        clean("gdn/conv/384", 3, 67.3 + 4.52 * 384);
        replayed("gdn/conv/32", 40, 9000);

        assertLine("gdn", 67.3e-6, 4.52e-6, Verdict.TWO_WIDTHS);
    }

    @Test
    void aFamilyThatOnlyReplayedHasNoCleanOps() {
        replayed("gdn/conv/128", 1, 4000);
        replayed("gdn/conv/384", 1, 5000);

        assertThat(family("gdn").fit()).isEqualTo(new Fit.NoLine(Verdict.NO_CLEAN_OPS, 0));
    }

    @Test
    void invalidSamplesAreCountedByReasonAndGetNoRow() {
        clean("f/g/0", 1, 100);
        clean("f/g/1", 1, Double.NaN);
        clean("f/g/1", 1, Double.POSITIVE_INFINITY);
        clean("f/g/1", 1, -100);
        recorder.lose(Loss.NO_REARM, 1);

        assertThat(workload().losses().counts())
                .isEqualTo(Map.of(Loss.ZERO_TILES, 1L, Loss.NOT_FINITE, 2L, Loss.NEGATIVE, 1L, Loss.NO_REARM, 1L));
        assertThat(workload().losses().count(Loss.Kind.INVALID)).isEqualTo(5);
        assertThat(workload().losses().count(Loss.Kind.DROPPED)).isZero();
        assertThat(workload().rows()).isEmpty();
    }

    @Test
    void figuresThatNoRowCouldHoldAreInvalid() {
        clean("f/g/1", 1, 1e300);
        clean("f/g/4294967296", 1, 1);

        assertThat(workload().losses().counts()).isEqualTo(Map.of(Loss.TOO_LONG, 1L, Loss.TOO_WIDE, 1L));
    }

    @Test
    void aFullTableDropsNewKeysAndKeepsRecordingKnownOnes() {
        recorder = new Recorder(new Limits(64, 23));
        for (int tiles = 1; tiles <= 64; tiles++) {
            clean("f/g/" + tiles, 1, 100);
        }
        clean("f/g/65", 1, 700);
        clean("f/g/1", 1, 100);

        assertThat(workload().rows()).hasSize(64);
        assertThat(workload().losses()).isEqualTo(new Losses(Map.of(Loss.TABLE_FULL, 1L), Elapsed.ofNanos(700_000)));
        assertThat(workload().total().ops()).isEqualTo(65);
        assertThat(workload().total().time()).isEqualTo(Elapsed.ofNanos(6_500_000));
    }

    @Test
    void namesEqualAfterTheCutShareARow() {
        recorder = new Recorder(new Limits(64, 23));
        clean("abcdefghijklmnopqrstuvwx-one/g/1", 1, 100);
        clean("abcdefghijklmnopqrstuvwx-two/g/1", 1, 100);

        assertThat(workload().rows()).map(Row::key).containsExactly(new Key("abcdefghijklmnopqrstuvw", "g", 1));
    }

    @Test
    void oneTokensRowsSumToTheirFamily() {
        clean("eltwise/add/128", 48, 150);
        clean("eltwise/silu_mul/384", 24, 700);
        clean("eltwise/add/384", 48, 300);
        clean("eltwise/sigmoid/128", 8, 120);
        clean("eltwise/mul/128", 8, 140);

        assertThat(family("eltwise").total().ops()).isEqualTo(136);
        assertThat(family("eltwise").total().time()).isEqualTo(Elapsed.ofNanos(40_480_000));
        assertThat(family("eltwise").total().rearms()).isZero();
    }

    @Test
    void batchesStayOutOfTheRowAndTheFitButTheirReplaysShow() {
        clean("f/g/1", 2, 100);
        DeviceKey batched = new DeviceKey(new Key("f", "g", 2), 0, 4);
        recorder.record(batched, 250e-6);
        replays.add(batched, 900e-6, 3);

        assertThat(family("f").fit().verdict()).isEqualTo(Verdict.ONE_WIDTH);
        assertThat(family("f").total().ops()).isEqualTo(2);
        assertThat(family("f").total().rearms()).isEqualTo(3);
        assertThat(family("f").rows().getLast().atDepth(4).meanSeconds()).isEqualTo(250e-6);
        assertThat(workload().durations().get("f").total()).isEqualTo(2);
    }

    @Test
    void twoClocksUnderOneNameAreKeptApart() {
        clean("f/g/1", 1, 100);
        Census census = Census.of(workload(), recorder.workload("w", Clock.KERNEL, Steps.NONE), workload());

        assertThat(census.withDistinctNames().workloads())
                .map(each -> each.name() + " " + each.total().ops())
                .containsExactly("w 2", "w@kernel 1");
    }

    private static DeviceKey deviceKey(String key) {
        String[] parts = key.split("/");
        return DeviceKey.unbatched(new Key(parts[0], parts[1], Long.parseLong(parts[2])), 0);
    }

    private void clean(String key, int count, double micros) {
        for (int i = 0; i < count; i++) {
            recorder.record(deviceKey(key), micros * 1e-6);
        }
    }

    private void replayed(String key, int count, double micros) {
        for (int i = 0; i < count; i++) {
            replays.add(deviceKey(key), micros * 1e-6, 1);
        }
    }

    private Workload workload() {
        return replays.with(recorder, Steps.NONE);
    }

    private Family family(String name) {
        return Family.in(workload(), name).orElseThrow();
    }

    private void assertLine(String name, double fixedSeconds, double perTileSeconds, Verdict verdict) {
        Fit.Line line = (Fit.Line) family(name).fit();
        assertThat(line.fixedSeconds()).isCloseTo(fixedSeconds, withinPercentage(1e-7));
        assertThat(line.perTileSeconds()).isCloseTo(perTileSeconds, withinPercentage(1e-7));
        assertThat(line.verdict()).isEqualTo(verdict);
    }
}
