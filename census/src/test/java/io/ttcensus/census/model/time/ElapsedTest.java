package io.ttcensus.census.model.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ElapsedTest {
    private static final Random RANDOM = new Random(1);
    /** On both sides of each size at which it changes its ways. */
    private static final List<BigInteger> FEMTOS = Stream.of(
                    Stream.of(0, 53, 62, 63, 64)
                            .flatMap(bits -> Stream.of(-1, 0, 1)
                                    .map(step -> BigInteger.TWO.pow(bits).add(BigInteger.valueOf(step)))),
                    IntStream.range(0, 24).mapToObj(BigInteger.TEN::pow),
                    IntStream.range(0, 40).mapToObj(i -> new BigInteger(2 * i, RANDOM)),
                    IntStream.range(30, 48).mapToObj(i -> new BigInteger(i, RANDOM).multiply(BigInteger.TEN.pow(6))))
            .flatMap(each -> each)
            .flatMap(femtos -> Stream.of(femtos, femtos.negate()))
            .toList();

    @Test
    void sumsDifferencesAndOrderAreThoseOfIntegers() {
        for (BigInteger one : FEMTOS) {
            for (BigInteger other : FEMTOS) {
                Elapsed sum = new Elapsed(one).plus(new Elapsed(other));

                assertThat(sum.femtos()).isEqualTo(one.add(other));
                assertThat(sum.minus(new Elapsed(other)))
                        .isEqualTo(new Elapsed(one))
                        .hasSameHashCodeAs(new Elapsed(one));
                assertThat(new Elapsed(one).compareTo(new Elapsed(other))).isEqualTo(one.compareTo(other));
                assertThat(new Elapsed(one).equals(new Elapsed(other))).isEqualTo(one.equals(other));
            }
        }
    }

    @Test
    void conversionsAreThoseOfDecimals() {
        for (BigInteger femtos : FEMTOS) {
            Elapsed time = new Elapsed(femtos);
            BigDecimal seconds = new BigDecimal(femtos, 15);

            assertThat(time.seconds()).isEqualTo(seconds.doubleValue());
            assertThat(time.secondsPer(7))
                    .isEqualTo(seconds.divide(BigDecimal.valueOf(7), new MathContext(100))
                            .doubleValue());
            assertThat(new BigDecimal(time.plainSeconds())).isEqualByComparingTo(seconds);
            assertThat(time.plainSeconds()).matches("-?\\d+(\\.\\d*[1-9])?");
            assertThat(Elapsed.ofSeconds(time.seconds()))
                    .isEqualTo(Elapsed.ofSeconds(BigDecimal.valueOf(time.seconds())));
            assertThat(time.ceilNanos())
                    .isEqualTo(seconds.movePointRight(9)
                            .setScale(0, RoundingMode.CEILING)
                            .longValueExact());
            assertThat(Elapsed.ofNanos(femtos.longValue()).exactSeconds())
                    .isEqualByComparingTo(BigDecimal.valueOf(femtos.longValue(), 9));
        }
    }
}
