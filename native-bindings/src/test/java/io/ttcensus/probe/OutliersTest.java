package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.time.Elapsed;
import org.junit.jupiter.api.Test;

/** What the probe sets apart from a descriptor's cost: warm-up, stalls and failures. */
class OutliersTest extends EachBuild {
    @Test
    void aSlowFirstCallIsWarmUpFromTheEighthSampleOn() {
        run("key 0 f seven 1\nrecord 0.8 1\nrecord 1e-3 6\nkey 0 f eight 1\nrecord 0.8 1\nrecord 1e-3 7\n");

        assertThat(row(0).warmUpOps()).isZero();
        assertThat(row(1).warmUpOps()).isOne();
        assertThat(row(1).ops()).isEqualTo(8);
        assertThat(row(1).time()).isEqualTo(Elapsed.ofNanos(807_000_000));
        assertThat(row(1).warmUpTime()).isEqualTo(Elapsed.ofNanos(800_000_000));
        assertThat(row(1).meanSeconds()).isEqualTo(1e-3);
        assertThat(row(1).deviationSeconds().orElseThrow()).isCloseTo(0, within(1e-7));
    }

    @Test
    void aFirstCallMustTakeOverThreeTimesTheNextSeven() {
        run("key 0 f at 1\nrecord 3e-3 1\nrecord 1e-3 9\nkey 0 f over 1\nrecord 3.001e-3 1\nrecord 1e-3 9\n");

        assertThat(row(0).warmUpOps()).isZero();
        assertThat(row(1).warmUpOps()).isOne();
    }

    @Test
    void aKeyWarmsUpOnceInAProcessWhicheverThreadsUseIt() {
        run("key 0 f g 1\none-by-one 1 0.8\none-by-one 7 1e-3\none-by-one 1 0.8\nrecord 1e-3 8\n");

        assertThat(row(0).warmUpOps()).isOne();
        assertThat(row(0).warmUpTime()).isEqualTo(Elapsed.ofNanos(800_000_000));
    }

    @Test
    void aForkedChildWarmsUpForItself() {
        run("key 0 f g 1\nrecord 0.8 1\nrecord 1e-3 7\nfork 2\nrecord 0.5 1\nrecord 1e-3 7\n");

        assertThat(row(0).warmUpTime()).isEqualTo(Elapsed.ofNanos(1_300_000_000));
    }

    @Test
    void theCardsOwnTimesHaveNoWarmUpAndNoStalls() {
        run("workload w kernel\nkey 0 f g 1\nrecord 0.8 1\nrecord 1e-3 9\nrecord 0.8 1\n");

        assertThat(row(0).warmUpOps()).isZero();
        assertThat(row(0).stallTime()).isEqualTo(Elapsed.ZERO);
    }

    @Test
    void aLaterStallCountsWithItsExcessOverTheMean() {
        run("key 0 f g 1\nrecord 1e-3 50\nrecord 0.101 1\nrecord 1e-3 50\n");

        assertThat(row(0).stallTime()).isEqualTo(Elapsed.ofNanos(100_000_000));
        assertThat(row(0).warmUpOps()).isZero();
    }

    @Test
    void aFailedDescriptorsTimeIsKeptApart() {
        run("key 0 f g 1\nbegin 0\nrearm 0\nsleep 0.02\nfail 0\n");

        assertThat(row(0).failedTime().seconds()).isGreaterThanOrEqualTo(0.02);
        assertThat(row(0).wholeTime()).isEqualTo(row(0).failedTime());
    }

    private Tally row(int index) {
        return workload().rows().get(index).total();
    }
}
