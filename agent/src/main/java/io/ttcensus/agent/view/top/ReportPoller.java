package io.ttcensus.agent.view.top;

import io.ttcensus.agent.report.Report;
import io.ttcensus.census.model.Census;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** An agent's latest report, fetched on a thread of its own so that the keys never wait for the network. */
final class ReportPoller implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofSeconds(1);
    private static final int REPORTS_KEPT = 6;
    private static final int FEWEST_TO_CALL_IDLE = 4;

    private final Supplier<Report> source;
    private final Deque<Census> lately = new ArrayDeque<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("poller").daemon().factory());
    private volatile State state = new State(Optional.empty(), Optional.empty(), Optional.empty());

    /**
     * @param recent what was counted over the last few seconds, once that is known
     * @param failure why the latest fetch failed, in which case {@code report} is an older one
     */
    record State(Optional<Report> report, Optional<Census> recent, Optional<String> failure) {}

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
            Report report = source.get();
            state = new State(Optional.of(report), recent(report.census()), Optional.empty());
        } catch (RuntimeException e) {
            lately.clear();
            state = new State(state.report(), Optional.empty(), Optional.of(String.valueOf(e.getMessage())));
        }
    }

    private Optional<Census> recent(Census now) {
        if (!lately.isEmpty() && !now.covers(lately.getLast())) {
            lately.clear();
        }
        lately.add(now);
        if (lately.size() > REPORTS_KEPT) {
            lately.removeFirst();
        }
        return lately.size() < FEWEST_TO_CALL_IDLE ? Optional.empty() : Optional.of(now.since(lately.getFirst()));
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
