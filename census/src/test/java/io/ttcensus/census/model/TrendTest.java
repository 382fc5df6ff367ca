package io.ttcensus.census.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.time.Elapsed;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrendTest {
    private static final Key KEY = new Key("f", "g", 1);

    private static Optional<Growth> growth(int points, IntToDoubleFunction nanos) {
        return new Trend(IntStream.range(0, points).asDoubleStream().toArray(), points - 1, 1e6)
                .of(KEY, IntStream.range(0, points).mapToDouble(nanos).toArray());
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 8, 11, 21, 42})
    void noiseYieldsNoneAndARiseIsFound(int points) {
        Random chance = new Random(points);

        assertThat(IntStream.range(0, 2000).mapToObj(_ -> growth(points, _ -> chance.nextDouble(5e4, 15e4))))
                .containsOnly(Optional.empty());
        assertThat(growth(points, point -> 1e5 + 1e5 * point / (points - 1)))
                .contains(new Growth(KEY, Elapsed.ofNanos(100_000), Elapsed.ofNanos(200_000)));
    }

    @Test
    void aStraySampleASlightRiseAndARiseInATinyRowAreNoGrowth() {
        assertThat(growth(42, point -> point == 41 ? 1e9 : 1e5)).isEmpty();
        assertThat(growth(42, point -> 1e5 + 200 * point)).isEmpty();
        assertThat(growth(42, point -> 100 + 10 * point)).isEmpty();
    }
}
