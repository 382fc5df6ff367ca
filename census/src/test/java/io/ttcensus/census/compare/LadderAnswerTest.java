package io.ttcensus.census.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LadderAnswerTest {
    /** One run for each of the means, at the depths 1, 2, 4 and 8 in turn. */
    private static LadderAnswer of(double... micros) {
        return LadderAnswer.of(IntStream.range(0, micros.length)
                .mapToObj(i -> run(1L << i % 4, micros[i]))
                .toList());
    }

    private static LadderRun run(long depth, double micros) {
        Map<DeviceKey, Tally> tallies = Map.of(
                new DeviceKey(new Key("f", "g", 1), 0, depth), Tally.clean(10, Elapsed.ofSeconds(micros / 1e5), 0));
        return new LadderRun(depth, Workload.of("w", Clock.HOST, tallies, Steps.NONE));
    }

    @Test
    void theRoundTripIsWithinTwoStandardErrorsAboutNineteenTimesInTwenty() {
        Random random = new Random(7);
        long covered = IntStream.range(0, 400)
                .mapToObj(_ -> of(IntStream.range(0, 12)
                                .mapToDouble(i -> (40 + 30 * (1 << i % 4)) * (1 + 0.02 * random.nextGaussian()))
                                .toArray())
                        .price()
                        .orElseThrow())
                .filter(price -> Math.abs(price.roundTripSeconds() - 40e-6)
                        <= 2 * price.standardError().orElseThrow())
                .count();

        assertThat(covered).isBetween(355L, 390L);
    }

    @Test
    void withoutAPriceItSaysWhetherTheRunsWereNoisyOrOffTheLine() {
        assertThat(of(70, 100, 160, 280, 140, 110, 300, 290).sentences())
                .singleElement()
                .asString()
                .contains("too noisy", "idle host");
        assertThat(of(70, 300, 310, 320, 70, 300, 310, 320).sentences())
                .singleElement()
                .asString()
                .contains("agree with each other");
        assertThat(of(70, 300, 310, 320).sentences()).singleElement().asString().contains("Raise --repeat");
    }

    @Test
    void aLadderSplitsARowIntoRoundTripAndCostPerCopy() {
        Fit.Line line = of(85, 110, 160, 260).rows().getFirst().fit().line().orElseThrow();

        assertThat(List.of(line.fixedSeconds(), line.perTileSeconds())).containsExactly(60e-6, 25e-6);
    }

    /** A row in a run of ten tokens, whose copies cost 50 µs each. */
    private record Planted(String family, String function, long perToken, double roundTrip) {
        Tally at(long depth) {
            return steady(10 * perToken, roundTrip + 50e-6 * (double) depth);
        }
    }

    private static final Planted ADD = new Planted("eltwise", "add", 12, 0.8e-3);
    private static final Planted MUL = new Planted("eltwise", "mul", 8, 0.8e-3);
    private static final Planted SUM = new Planted("reduce", "sum", 20, 1.2e-3);
    private static final Planted TOPK = new Planted("topk", "sort", 1, 3e-3);

    private static Tally steady(long ops, double seconds) {
        return Tally.clean(ops, Elapsed.ofSeconds((double) ops * seconds), (double) ops * seconds * seconds);
    }

    private static Steps tenTokens(double seconds) {
        return Steps.untimed(10, 10)
                .with(StepCounter.TIMED_TOKENS, 10L)
                .with(StepCounter.TIME, Elapsed.ofSeconds(seconds));
    }

    /** Two rounds of the depths 1, 2, 4 and 8, with {@code ofMul} giving that row's tally in each of the eight runs. */
    private static LadderAnswer ladder(Steps steps, IntFunction<Tally> ofMul) {
        return LadderAnswer.of(IntStream.range(0, 8)
                .mapToObj(turn -> {
                    long depth = 1L << turn % 4;
                    Map<DeviceKey, Tally> tallies = new LinkedHashMap<>();
                    for (Planted row : List.of(TOPK, ADD, MUL, SUM)) {
                        tallies.put(
                                new DeviceKey(new Key(row.family, row.function, 1), 0, depth),
                                row.equals(MUL) ? ofMul.apply(turn) : row.at(depth));
                    }
                    return new LadderRun(depth, Workload.of("w", Clock.HOST, tallies, steps));
                })
                .toList());
    }

    private static Tally mulIn(int turn) {
        return MUL.at(1L << turn % 4);
    }

    private static List<String> prices(LadderAnswer answer) {
        return answer.families().stream()
                .map(family -> "%s %d/%d %s"
                        .formatted(
                                family.family(),
                                family.pricedRows(),
                                family.rows(),
                                family.price()
                                        .map(price -> Units.time(price.roundTripSeconds()) + " "
                                                + Units.time(
                                                        price.greatestSaving().seconds()))
                                        .orElse("none")))
                .toList();
    }

    @Test
    void eachFamilyHasItsOwnPriceAndTheGreatestSavingIsFirstNotTheLongestRoundTrip() {
        LadderAnswer answer = ladder(tenTokens(1), LadderAnswerTest::mulIn);

        assertThat(prices(answer))
                .containsExactly(
                        "reduce 1/1 1.200 ms 21.00 ms", "eltwise 2/2 800.0 µs 14.00 ms", "topk 1/1 3.000 ms 2.625 ms");
        assertThat(answer.price().orElseThrow().seconds()).isCloseTo(43e-3, within(1e-9));
        assertThat(answer.sentences().getFirst()).contains("Of these families, reduce", "21.00 ms (21.0%) of a token");
    }

    @Test
    void aNoisyRowCostsOnlyItsOwnPrice() {
        LadderAnswer answer = ladder(tenTokens(1), turn -> turn == 0 ? steady(80, 2e-3) : mulIn(turn));

        assertThat(prices(answer))
                .containsExactly(
                        "reduce 1/1 1.200 ms 21.00 ms", "eltwise 1/2 800.0 µs 8.400 ms", "topk 1/1 3.000 ms 2.625 ms");
        assertThat(answer.sentences().getFirst()).contains("only the rows that have a price");
        assertThat(answer.sentences().getLast()).contains("no price for eltwise/mul/1,", "too noisy");
    }

    @Test
    void aStallInEveryRunIsNotTakenForARoundTrip() {
        LadderAnswer answer = ladder(tenTokens(1), turn -> mulIn(turn).plus(steady(1, 0.8)));

        assertThat(prices(answer)).contains("eltwise 1/2 800.0 µs 8.400 ms");
        assertThat(answer.sentences().getLast()).contains("no price for eltwise/mul/1,", "stalled");
    }

    @Test
    void aBusyHostGivesNoPrice() {
        Steps busy = tenTokens(1)
                .with(StepCounter.CPU_WATCHED_TIME, Elapsed.ofSeconds(1))
                .with(StepCounter.CPU_WAIT_TIME, Elapsed.ofSeconds(0.3));

        LadderAnswer answer = ladder(busy, LadderAnswerTest::mulIn);

        assertThat(answer.price()).isEmpty();
        assertThat(answer.sentences()).singleElement().asString().contains("and 1 other row", "waiting for a CPU");
    }

    @Test
    void warmUpIsInNoPriceAndNoShare() {
        Steps steps = tenTokens(1.8 - mulIn(0).meanSeconds())
                .with(Histogram.of(new long[] {10}))
                .with(StepCounter.EXAMINED_TIME, Elapsed.ofSeconds(1.8 - mulIn(0).meanSeconds()))
                .with(
                        StepCounter.OUTSIDE_TIME,
                        Elapsed.ofSeconds(1
                                - Stream.of(ADD, MUL, SUM, TOPK)
                                        .mapToDouble(row -> row.at(1).time().seconds())
                                        .sum()));
        Elapsed compiling = Elapsed.ofSeconds(0.8);

        LadderAnswer answer = ladder(
                steps,
                turn -> steady(79, mulIn(turn).meanSeconds())
                        .plus(Tally.ZERO.withClean(1, compiling, 0, 1, compiling, Elapsed.ZERO)));

        assertThat(prices(answer)).contains("eltwise 2/2 800.0 µs 14.00 ms");
        assertThat(answer.price().orElseThrow().share().orElseThrow()).isCloseTo(0.43, within(1e-6));
    }
}
