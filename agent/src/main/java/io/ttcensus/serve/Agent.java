package io.ttcensus.serve;

import io.ttcensus.card.CardWatcher;
import io.ttcensus.http.HttpServer;
import io.ttcensus.http.Page;
import io.ttcensus.ledger.Folders;
import io.ttcensus.ledger.Ledger;
import io.ttcensus.ledger.Snapshot;
import io.ttcensus.metrics.Exporter;
import io.ttcensus.metrics.Series;
import io.ttcensus.page.WebPage;
import io.ttcensus.report.Origin;
import io.ttcensus.report.Report;
import io.ttcensus.report.ReportJson;
import io.ttcensus.series.SnapshotSeries;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The running agent. Collectors leave their latest results here, and pages only ever read those. */
public final class Agent implements AutoCloseable {
    private static final Duration STALLED = Duration.ofSeconds(30);

    private final Ledger ledger;
    private final CardWatcher cards;
    private final Poller segmentPoller;
    private final Poller cardPoller;
    private final HttpServer server;
    private final Exporter exporter = new Exporter();
    private final Page.Reply page = Page.Reply.html(WebPage.live());
    private volatile Polled latest;

    private record Polled(Snapshot snapshot, long atNanos) {}

    /** It listens only once it has polled, so that no scrape sees counters lower than before a restart. */
    public Agent(AgentOptions options) {
        ledger =
                new Ledger(new Folders(options.segments(), options.state()), options.fitWindow(), Ledger.Time.system());
        cards = CardWatcher.open(options.root(), options.sensorsOnOldDrivers());
        latest = pollSegments();
        cards.poll();
        segmentPoller = new Poller("segments", options.pollPeriod(), () -> latest = pollSegments());
        cardPoller = new Poller("cards", Duration.ofSeconds(1), cards::poll);
        try {
            server = new HttpServer(
                    options.listen(),
                    Map.of(
                            "/", _ -> page,
                            "/metrics", this::metrics,
                            "/api/v1/census",
                                    _ -> new Page.Reply(200, "application/json", ReportJson.write(report(), false)),
                            "/-/healthy", _ -> Page.Reply.text(200, "healthy"),
                            "/-/ready",
                                    _ -> isStalled()
                                            ? Page.Reply.text(503, "the segments are not being read")
                                            : Page.Reply.text(200, "ready")));
        } catch (RuntimeException e) {
            stopCollectors();
            throw e;
        }
    }

    public String url() {
        return server.address().url();
    }

    private Polled pollSegments() {
        return new Polled(ledger.poll(), System.nanoTime());
    }

    private boolean isStalled() {
        return segmentPoller.isFailing() || System.nanoTime() - latest.atNanos() > STALLED.toNanos();
    }

    private Report report() {
        return new Report(
                latest.snapshot().census(), Origin.here(Origin.Kind.AGENT, url(), cards.identities(), cards.health()));
    }

    private Page.Reply metrics(String accept) {
        SnapshotSeries census =
                SnapshotSeries.of(isStalled() ? latest.snapshot().stalled() : latest.snapshot());
        Exporter.Format format = Exporter.Format.accepted(accept);
        List<Series> series =
                Stream.concat(census.series().stream(), cards.series().stream()).toList();
        return new Page.Reply(200, format.contentType, exporter.scrape(series, census.distributions(), format));
    }

    private void stopCollectors() {
        if (segmentPoller.stop()) {
            ledger.close();
        }
        if (cardPoller.stop()) {
            cards.close();
        }
    }

    @Override
    public void close() {
        server.close();
        stopCollectors();
    }
}
