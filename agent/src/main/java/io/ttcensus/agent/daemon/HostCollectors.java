package io.ttcensus.agent.daemon;

import io.ttcensus.agent.export.CardSeries;
import io.ttcensus.agent.export.HostSeries;
import io.ttcensus.agent.export.Series;
import io.ttcensus.agent.export.SnapshotSeries;
import io.ttcensus.agent.io.Heap;
import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.agent.report.HostJson;
import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.source.card.CardJoin;
import io.ttcensus.agent.source.card.CardWatcher;
import io.ttcensus.agent.source.card.HostCards;
import io.ttcensus.agent.source.ledger.Capacity;
import io.ttcensus.agent.source.ledger.Folders;
import io.ttcensus.agent.source.ledger.Ledger;
import io.ttcensus.agent.source.ledger.Snapshot;
import io.ttcensus.census.answers.AnswerCache;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.steps.Activity;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Polls the segments and the cards, each on its own thread, and keeps their latest results for any thread to read. */
final class HostCollectors implements AutoCloseable {
    private static final Duration STALL_TIMEOUT = Duration.ofSeconds(30);
    private static final int KEPT_CARD_POLLS = 120;

    private final Ledger ledger;

    private final int maxSeries;
    private final CardWatcher cards;
    private final Poller segmentPoller;
    private final Poller cardPoller;
    private final AnswerCache answers = new AnswerCache();
    private volatile Polled latest;

    private record Polled(Snapshot snapshot, long atNanos) {}

    /** Returns once both have been polled. */
    HostCollectors(AgentOptions options, Ledger.Time time, CompletableFuture<String> deadCollector) {

        CardJoin join = new CardJoin(KEPT_CARD_POLLS);
        Capacity capacity =
                Capacity.in(Heap.mostBytes(), options.maxSeries(), SnapshotSeries::countOf, SnapshotSeries.OF_TOTALS);
        maxSeries = capacity.mostSeries();
        ledger = new Ledger(
                new Folders(options.segments(), options.state(), options.earlierStates()),
                options.fitWindow(),
                options.retain(),
                options.history(),
                capacity,
                join,
                time);
        cards = CardWatcher.open(options.root(), options.sensorsOnOldDrivers(), join);
        cards.poll();
        latest = pollSegments();
        segmentPoller = new Poller("segments", options::pollPeriod, () -> latest = pollSegments(), deadCollector);
        cardPoller = new Poller("cards", () -> Duration.ofSeconds(1), cards::poll, deadCollector);
    }

    boolean isReady() {
        return snapshot().statuses().stream()
                .anyMatch(status -> status.collector().equals("segments") && status.success());
    }

    private boolean isStalled() {
        return segmentPoller.isFailing() || System.nanoTime() - latest.atNanos() > STALL_TIMEOUT.toNanos();
    }

    Report report(String url, boolean recent) {
        Snapshot snapshot = snapshot();
        Origin origin = originOf(snapshot, url);
        Map<String, Activity> activities = new HashMap<>(snapshot.activities());
        activities.replaceAll((name, now) -> now.with(ledger.latencyTrend(name, recent)));
        Census census = recent ? snapshot.recent() : snapshot.census();
        return new Report(census, recent ? origin.ofLast(ledger.recentLength()) : origin, Optional.empty(), activities)
                .answeredBy(recent ? answers.ofRecent(census) : answers.ofTotals(census))
                .withShrunk(recent ? List.of() : snapshot.ended().get().shrunk());
    }

    JsonObject host(String url) {
        Snapshot snapshot = snapshot();
        Report all = new Report(snapshot.census(), originOf(snapshot, url), Optional.empty(), snapshot.activities());
        Census recent = snapshot.recentOf().apply(all.census());
        return HostJson.of(
                all,
                snapshot.ended().get().shrunk(),
                recent.workloads().stream().filter(each -> !each.isBlank()).map(answers.ofRecent(recent)),
                cards.linkFaults());
    }

    private Origin originOf(Snapshot snapshot, String url) {
        return Origin.here(Origin.Kind.AGENT, url, cards.identities(), cards.health(), cards.withoutTtKmd())
                .warning(snapshot.warnings());
    }

    /** {@code own} are additional series about the agent itself. */
    SnapshotSeries series(List<Series> own) {
        Snapshot snapshot = snapshot();
        return SnapshotSeries.of(
                snapshot,
                answers,
                own,
                Stream.concat(
                                cards.state().map(CardSeries::of).orElse(List.of()).stream(),
                                HostSeries.of(
                                        cards.holders(),
                                        cards.state().map(HostCards::cards).orElse(List.of()),
                                        snapshot.live().running())
                                        .stream())
                        .toList(),
                maxSeries);
    }

    Snapshot snapshot() {
        return isStalled() ? latest.snapshot().stalled() : latest.snapshot();
    }

    private Polled pollSegments() {
        return new Polled(ledger.poll(), System.nanoTime());
    }

    @Override
    public void close() {
        if (segmentPoller.stop()) {
            ledger.close();
        }
        if (cardPoller.stop()) {
            cards.close();
        }
    }
}
