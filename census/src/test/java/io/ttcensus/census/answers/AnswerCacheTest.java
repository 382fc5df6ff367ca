package io.ttcensus.census.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AnswerCacheTest {
    private final AnswerCache cache = new AnswerCache();

    private static Workload taking(String name, long nanos) {
        DeviceKey row = DeviceKey.unbatched(new Key("matmul", "mm", 8), 0);
        return Workload.of(name, Clock.HOST, Map.of(row, Tally.clean(Elapsed.ofNanos(nanos))), Steps.NONE);
    }

    private Answers totalsOf(Workload workload) {
        return cache.ofTotals(Census.of(workload)).apply(workload);
    }

    @Test
    void answersAreWorkedOutAgainOnlyWhenTheCountsChange() {
        Answers first = totalsOf(taking("a", 100));
        cache.ofRecent(Census.of(taking("a", 7))).apply(taking("a", 7));

        assertThat(totalsOf(taking("a", 100))).isSameAs(first);
        assertThat(totalsOf(taking("a", 101)).total().time()).isEqualTo(Elapsed.ofNanos(101));
    }

    @Test
    void aWorkloadThatHasLeftTheCensusIsForgotten() {
        Answers first = totalsOf(taking("a", 100));
        totalsOf(taking("b", 100));

        assertThat(totalsOf(taking("a", 100))).isNotSameAs(first);
    }
}
