package io.ttcensus.census.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TalliesTest {
    private final Random random = new Random(1);

    @Test
    void theyAddSubtractAndCoverAsPlainMapsDoWhetherOrNotTheyShareKeys() {
        for (int round = 0; round < 500; round++) {
            Tallies.Keys<Integer> keys = new Tallies.Keys<>();
            Map<Integer, Tally> first = new HashMap<>();
            Map<Integer, Tally> second = new HashMap<>();
            Tallies<Integer> one = sample(keys, first);
            Tallies<Integer> other = sample(random.nextBoolean() ? keys : new Tallies.Keys<>(), second);

            assertThat(one).isEqualTo(first).hasSameHashCodeAs(first).hasSameSizeAs(first);
            assertThat(one.plus(other)).isEqualTo(Maps.merge(first, second, Tally::plus));
            assertThat(one.plus(other).minus(other)).isEqualTo(first);
            assertThat(one.covers(other))
                    .isEqualTo(second.entrySet().stream()
                            .allMatch(then -> first.getOrDefault(then.getKey(), Tally.ZERO)
                                    .covers(then.getValue())));
            assertThat(other.equals(one)).isEqualTo(first.equals(second));
        }
    }

    private Tallies<Integer> sample(Tallies.Keys<Integer> keys, Map<Integer, Tally> plain) {
        Tallies.Builder<Integer> builder = new Tallies.Builder<>(keys);
        for (int count = random.nextInt(6); count > 0; count--) {
            int key = random.nextInt(4);
            Tally tally = Tally.untimed(random.nextInt(3));
            builder.add(key, tally);
            if (!tally.isEmpty()) {
                plain.merge(key, tally, Tally::plus);
            }
        }
        return builder.build();
    }
}
