package io.ttcensus.agent.view.top;

import io.ttcensus.agent.report.Report;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** An agent's latest report, fetched on its own thread so that key presses never wait for the network. */
final class ReportPoller implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofSeconds(1);

    private final Supplier<Report> source;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("poller").daemon().factory());
    private volatile State state = new State(Optional.empty(), Optional.empty());

    /** {@code failure} is why the latest fetch failed, in which case {@code report} is an older one. */
    record State(Optional<Report> report, Optional<String> failure) {}

    @SuppressWarnings("FutureReturnValueIgnored")
    ReportPoller(Supplier<Report> source) {
        this.source = source;
        timer.scheduleWithFixedDelay(this::fetch, 0, PERIOD.toMillis(), TimeUnit.MILLISECONDS);
    }

    State state() {
        return state;
    }

    private void fetch() {
        try {
            state = new State(Optional.of(source.get()), Optional.empty());
        } catch (RuntimeException e) {
            state = new State(state.report(), Optional.of(String.valueOf(e.getMessage())));
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
