package io.ttcensus.agent.rig;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.export.Metric;
import io.ttcensus.agent.export.Series;
import io.ttcensus.agent.export.SnapshotSeries;
import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.source.card.CardJoin;
import io.ttcensus.agent.source.history.HistoryLimits;
import io.ttcensus.agent.source.history.Selection;
import io.ttcensus.agent.source.ledger.Capacity;
import io.ttcensus.agent.source.ledger.Folders;
import io.ttcensus.agent.source.ledger.Ledger;
import io.ttcensus.agent.source.ledger.Snapshot;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.census.answers.AnswerCache;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** A ledger that a test polls by hand, with a clock that it can move. It opens at the first poll, with the fields as they are then. */
public final class PolledLedger implements AutoCloseable {
    public final Path segments;
    public Path state;
    public List<Path> earlier = List.of();
    public Capacity capacity = Capacities.AMPLE;
    public HistoryLimits limits = new HistoryLimits(Duration.ZERO, OptionalLong.empty());
    public Duration retain = Duration.ofHours(2);
    public Duration later = Duration.ZERO;
    public String boot = "first";

    /** Otherwise a test that runs across the hour would find an entry more. */
    private Instant wall = Instant.MAX;

    private final Path folder;
    private Ledger ledger;

    public PolledLedger(Path folder) throws IOException {
        this(folder, folder.resolve("segments"));
    }

    public PolledLedger(Path folder, Path segments) throws IOException {
        this.folder = folder;
        this.segments = Files.createDirectories(segments);
        state = Files.createDirectories(folder.resolve("state"));
    }

    /** Keeps the wall clock, before {@link #later} is added, within the present hour. */
    public PolledLedger withinThisHour() throws InterruptedException {
        Instant next = Instant.now().truncatedTo(ChronoUnit.HOURS).plus(Duration.ofHours(1));
        if (Instant.now().plusSeconds(20).isAfter(next)) {
            Thread.sleep(Duration.between(Instant.now(), next).plusMillis(10));
        }
        wall = Instant.now()
                .truncatedTo(ChronoUnit.HOURS)
                .plus(Duration.ofHours(1))
                .minusNanos(1);
        return this;
    }

    public Snapshot poll() {
        if (ledger == null) {
            ledger = new Ledger(
                    new Folders(segments, state, earlier),
                    Duration.ofMinutes(5),
                    retain,
                    limits,
                    capacity,
                    new CardJoin(1),
                    new Ledger.Time(
                            () -> System.nanoTime() + later.toNanos(),
                            () -> Collections.min(List.of(Instant.now(), wall)).plus(later),
                            boot));
        }
        return ledger.poll();
    }

    public double recentSeconds() {
        return ledger.recentLength().seconds();
    }

    public long ops(String workload) {
        return poll().census().workload(workload).orElseThrow().total().ops();
    }

    /** Newest first. */
    public List<HistoryEntry> entries() {
        List<HistoryEntry> entries = new ArrayList<>();
        poll().history().forEach(Selection.ALL, entries::add);
        return entries;
    }

    public Workload countsOf(HistoryEntry entry) {
        return poll().history()
                .entry(entry.id())
                .orElseThrow()
                .census()
                .workloads()
                .getFirst();
    }

    /** All of the history, and what is still running. */
    public Census everything() {
        return poll().history().period(Selection.ALL).census();
    }

    public Map<String, Double> counters() {
        return SnapshotSeries.of(poll(), new AnswerCache(), List.of(), List.of(), Integer.MAX_VALUE).series().stream()
                .filter(series -> series.metric().kind() == Metric.Kind.COUNTER)
                .collect(Collectors.toMap(series -> series.metric().name() + series.labelValues(), Series::value));
    }

    public Set<String> names() throws IOException {
        return new SegmentDirectory(segments).list();
    }

    public Path onlySegment() throws IOException {
        assertThat(names()).hasSize(1);
        return segments.resolve(names().iterator().next());
    }

    /** Where the copies of running segments are. */
    public Path copies() throws IOException {
        return segments.resolve(".copies-" + Files.getAttribute(folder, "unix:uid"));
    }

    /** The next poll finds the state and the copies as they were before this ledger closed. */
    public void kill() throws IOException {
        Path kept = Files.createTempDirectory(folder, "killed");
        Path copies = Files.createDirectories(copies());
        Command.of("cp", "-a", state, kept.resolve("state")).run().succeeded();
        Command.of("cp", "-a", copies, kept.resolve("copies")).run().succeeded();
        close();
        Command.of("cp", "-aT", kept.resolve("copies"), copies).run().succeeded();
        state = kept.resolve("state");
    }

    /** The next poll starts another. */
    @Override
    public void close() {
        if (ledger != null) {
            ledger.close();
            ledger = null;
        }
    }
}
