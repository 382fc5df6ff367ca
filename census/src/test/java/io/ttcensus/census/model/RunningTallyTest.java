package io.ttcensus.census.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.time.Elapsed;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RunningTallyTest {
    @Property(seed = "1", tries = 300)
    void itIsExactlyTheSumOfItsSamples(@ForAll("samples") List<Double> samples) {
        RunningTally running = new RunningTally();
        Tally expected = Tally.ZERO;
        for (double seconds : samples) {
            Elapsed time = Elapsed.ofSeconds(seconds);
            expected = expected.plus(Tally.clean(time));

            assertThat(running.addClean(seconds)).isEqualTo(time.ceilNanos());
        }
        assertThat(running.tally()).isEqualTo(expected);
    }

    @Example
    void itHoldsMoreNanosecondsThanALongDoes() {
        itIsExactlyTheSumOfItsSamples(Collections.nCopies(10_000, 999_999.0));
    }

    @Provide
    Arbitrary<List<Double>> samples() {
        Arbitrary<Long> counts = Arbitraries.longs().between(0, (long) (Limits.MAX_SECONDS * 1e9));
        return Arbitraries.oneOf(
                        counts.map(nanos -> nanos / 1e9),
                        counts.map(picos -> picos / 1e12),
                        counts.map(attos -> attos / 1e18))
                .list()
                .ofMaxSize(50);
    }
}
