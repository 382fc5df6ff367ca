package io.ttcensus.census.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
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
}
