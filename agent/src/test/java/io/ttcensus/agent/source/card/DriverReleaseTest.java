package io.ttcensus.agent.source.card;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DriverReleaseTest {
    @ParameterizedTest
    @ValueSource(strings = {"2.9.0", "2.9", "2.9.1-pre", "2.10.1-pre", "3.0.0"})
    void readsAreLockedFrom290(String version) {
        assertThat(new DriverRelease(version).locksReadsAgainstResets()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.34", "2.8.0", "2.8.1-pre", "2.9.0-rc1", "", "next"})
    void earlierAndUnknownReleasesAreNotTrusted(String version) {
        assertThat(new DriverRelease(version).locksReadsAgainstResets()).isFalse();
    }
}
