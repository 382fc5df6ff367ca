package io.ttcensus.census.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DecodePeriodsTest {
    private static final long SECOND = 1_000_000_000;

    private static DecodePeriods of(long start, long end, long tokens) {
        return new DecodePeriods(List.of(new DecodePeriods.Period(start * SECOND, end * SECOND, tokens, 0)), 0);
    }

    @Test
    void processesThatDecodeTogetherShareTheirTimeAndIdleTimeIsLeftOut() {
        assertThat(of(10, 20, 100).plus(of(15, 30, 200)).plus(of(100, 110, 300)).tokensPerSecond())
                .hasValue(20);
    }

    @Test
    void whatCameLaterHasOnlyItsOwnTokensAndTime() {
        assertThat(of(10, 30, 500).after(of(10, 20, 100))).isEqualTo(of(20, 30, 400));
    }

    @Test
    void whereOneProcessHasForgottenItsSpellsThoseOfOthersAreCutToo() {
        DecodePeriods forgetful = new DecodePeriods(of(90, 100, 100).all(), 90 * SECOND);

        assertThat(forgetful.plus(of(0, 100, 1000)).tokensPerSecond()).hasValue(20);
    }
}
