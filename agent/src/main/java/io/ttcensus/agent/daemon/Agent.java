package io.ttcensus.agent.daemon;

import io.ttcensus.agent.export.ProcessSeries;
import io.ttcensus.agent.export.SnapshotSeries;
import io.ttcensus.agent.export.otlp.OtlpPush;
import io.ttcensus.agent.export.otlp.OtlpSettings;
import io.ttcensus.agent.export.prometheus.Exporter;
import io.ttcensus.agent.http.HttpServer;
import io.ttcensus.agent.http.Page;
import io.ttcensus.agent.http.security.AccessControl;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.source.ledger.Ledger;
import io.ttcensus.agent.view.page.WebPage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The running agent: the one place where its parts are wired together. Requests only read the collectors' latest results. */
public final class Agent implements AutoCloseable {
    private final AccessControl access;
    private final Optional<OtlpPush> push;
    private final HostCollectors collectors;
    private final HttpServer server;
    private final List<Poller> pollers = new ArrayList<>();
    private final CompletableFuture<String> deadCollector = new CompletableFuture<>();
    private final Exporter exporter = new Exporter();
    private final ProcessSeries process = new ProcessSeries();

    public Agent(AgentOptions options, Optional<OtlpSettings> otlp) {
        this(options, otlp, Ledger.Time.system());
    }

    /** Listens only after the first poll, so that no scrape sees counters lower than before a restart. */
    public Agent(AgentOptions options, Optional<OtlpSettings> otlp, Ledger.Time time) {
        access = new AccessControl(options.webConfig());
        push = otlp.map(settings -> new OtlpPush(settings, Origin.hostName()));
        collectors = new HostCollectors(options, time, deadCollector);
        HistoryPages history = new HistoryPages(collectors::snapshot, this::url);
        try {
            server = new HttpServer(
                    options.listen(),
                    access,
                    Map.of(
                            "/",
                            _ -> Page.Reply.html(WebPage.live()),
                            "/metrics",
                            this::metrics,
                            "/api/v1/census",
                            Replies.refusingBadInput(this::report),
                            "/api/v1/host",
                            _ -> Replies.json(collectors.host(url())),
                            "/compare",
                            history::comparisonPage,
                            "/api/v1/history",
                            Replies.refusingBadInput(history::list),
                            "/api/v1/history/",
                            Replies.refusingBadInput(history::report),
                            "/-/healthy",
                            _ -> health(),
                            "/-/ready",
                            _ -> readiness()));
        } catch (RuntimeException e) {
            collectors.close();
            throw e;
        }
        options.webConfig()
                .ifPresent(_ -> pollers.add(
                        new Poller("web configuration", options::pollPeriod, access::refresh, deadCollector)));
        push.ifPresent(
                otlpPush -> pollers.add(new Poller("otlp", otlpPush::delay, () -> pushTo(otlpPush), deadCollector)));
    }

    /** Waits for {@code ending}, and fails if a collector dies first, so that a supervisor restarts the agent. */
    public void serveUntil(CompletableFuture<?> ending) {
        Thread serving = Thread.currentThread();
        var _ = ending.whenComplete((_, _) -> LockSupport.unpark(serving));
        // Poll, since a collector that has run out of memory may be unable to wake this thread.
        while (!ending.isDone() && !deadCollector.isDone()) {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
        }
        if (deadCollector.isDone()) {
            throw new BadInputException(
                    "the " + deadCollector.join()
                            + " collector has died, for the reason above. No count is lost: start the agent again, and if it ran out of memory, raise its memory limit");
        }
        ending.join();
    }

    public String url() {
        return server.url();
    }

    private SnapshotSeries series() {
        return collectors.series(
                Stream.concat(process.read().stream(), push.map(OtlpPush::series).orElse(List.of()).stream())
                        .toList());
    }

    private void pushTo(OtlpPush collector) {
        SnapshotSeries all = series();
        collector.push(all.series(), all::startOf);
    }

    private Page.Reply metrics(Page.Request request) {
        SnapshotSeries all = series();
        Exporter.Format format = Exporter.Format.accepted(request.accept());
        return new Page.Reply(
                200, format.contentType, out -> exporter.scrape(all.series(), all.distributions(), format, out));
    }

    private Page.Reply report(Page.Request request) {
        String window = request.parameter("window", "all");
        if (!window.equals("all") && !window.equals("recent")) {
            return Page.Reply.text(400, "window must be all or recent");
        }
        return Replies.report(collectors.report(url(), window.equals("recent")), request);
    }

    private Page.Reply health() {
        return deadCollector.isDone()
                ? Page.Reply.text(503, "the " + deadCollector.join() + " collector has died")
                : Page.Reply.text(200, "healthy");
    }

    private Page.Reply readiness() {
        return collectors.isReady()
                ? Page.Reply.text(200, "ready")
                : Page.Reply.text(503, "the segments cannot be read or written: the agent's log says why");
    }

    @Override
    public void close() {
        server.close();
        pollers.forEach(Poller::stop);
        collectors.close();
        access.close();
    }
}
