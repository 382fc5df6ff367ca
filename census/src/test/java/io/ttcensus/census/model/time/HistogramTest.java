package io.ttcensus.census.model.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class HistogramTest {
    @Example
    void aBucketIncludesItsUpperBound() {
        assertThat(Scale.DESCRIPTORS.bucketOf(1_000)).isZero();
        assertThat(Scale.DESCRIPTORS.bucketOf(1_001)).isEqualTo(1);
        assertThat(Scale.DESCRIPTORS.bucketOf(10_000_000_000L)).isEqualTo(21);
        assertThat(Scale.DESCRIPTORS.bucketOf(10_000_000_001L)).isEqualTo(22);
    }

    @Property(seed = "1", tries = 300)
    void aStepQuantileIsWithinItsStatedError(@ForAll @LongRange(min = 1025, max = 1L << 42) long nanos) {
        long[] counts = new long[Scale.STEPS.buckets()];
        counts[Scale.STEPS.bucketOf(nanos)] = 1;

        assertThat(Histogram.of(counts).quantileSeconds(Scale.STEPS, 0.5).orElseThrow())
                .isCloseTo(nanos / 1e9, withinPercentage(1.6));
    }

    @Example
    void aQuantileOffTheScaleIsRefused() {
        long[] counts = new long[Scale.STEPS.buckets()];
        counts[500] = 9;
        counts[counts.length - 1] = 1;

        assertThat(Histogram.of(counts).quantileSeconds(Scale.STEPS, 0.9)).isPresent();
        assertThat(Histogram.of(counts).quantileSeconds(Scale.STEPS, 0.99)).isEmpty();
    }
}
