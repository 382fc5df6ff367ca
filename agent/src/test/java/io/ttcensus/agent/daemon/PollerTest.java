package io.ttcensus.agent.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PollerTest {
    @Test
    void anExceptionIsTriedAgainAndAnErrorEndsTheCollectorByName() {
        CompletableFuture<String> death = new CompletableFuture<>();
        AtomicInteger polls = new AtomicInteger();
        Poller poller = new Poller(
                "segments",
                () -> Duration.ofMillis(1),
                () -> {
                    if (polls.incrementAndGet() < 3) {
                        throw new IllegalStateException("for now");
                    }
                    throw new OutOfMemoryError("for good");
                },
                death);

        assertThat(death).succeedsWithin(Duration.ofSeconds(30)).isEqualTo("segments");
        assertThat(poller.stop())
                .as("whether its half-changed state may be saved")
                .isFalse();
        assertThat(polls).hasValue(3);
    }
}
