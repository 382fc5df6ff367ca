package io.ttcensus.census.steps;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class LatencyTrendTest {
    @Test
    void itStaysBoundedAndLosesNoWaitWithinItsSpan() {
        LatencyTrend trend = LatencyTrend.NONE;
        for (int second = 0; second < 3000; second++) {
            trend = trend.plus(
                    new LatencyTrend.Slice(Instant.ofEpochSecond(second, 5), 2, 1, second == 1000 ? 7 : 0, 0, 0));
        }

        assertThat(trend.sliceSeconds()).isEqualTo(32);
        assertThat(trend.slices().stream().mapToLong(LatencyTrend.Slice::count).sum())
                .isEqualTo(6000);
        assertThat(trend.slices())
                .filteredOn(slice -> slice.prefillSeconds() > 0)
                .containsExactly(new LatencyTrend.Slice(Instant.ofEpochSecond(992), 64, 32, 7, 0, 0));
        assertThat(trend.since(Instant.ofEpochSecond(2950)).slices())
                .extracting(slice -> slice.at().getEpochSecond())
                .containsExactly(2944L, 2976L);
    }
}
