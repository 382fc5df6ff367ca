package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.report.Period;
import io.ttcensus.agent.source.history.Piece;
import io.ttcensus.agent.source.history.Store;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Workload;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The entries of the history that have not ended. Each is of one workload, user and build, and has a part for each of its
 * processes that has ended. It ends with its last process, on the hour, or when it would become too large for the heap.
 */
final class OpenEntries {
    private static final Store.Kind<Piece.Held> PART = new Store.Kind<>("part", Piece.Held.class);

    /** A poll this soon after the hour cuts entries as of the hour itself. */
    private static final Duration ON_THE_HOUR = Duration.ofSeconds(5);

    private final Store store;
    private final long mostBytes;
    private final Map<String, List<Piece.Held>> parts = new LinkedHashMap<>();

    private record Run(TrackedSegment segment, TrackedSegment.Stretch stretch) {}

    OpenEntries(Store store, long mostBytes) {
        this.store = store;
        this.mostBytes = mostBytes;
    }

    void load() throws IOException {
        store.forEach(PART, (key, part) -> {
            part.packed().check();
            parts.computeIfAbsent(key, _ -> new ArrayList<>()).add(part);
        });
    }

    void putAll() {
        parts.forEach(this::put);
    }

    private void put(String key, List<Piece.Held> all) {
        store.remove(PART, key);
        all.forEach(part -> store.append(PART, key, part));
    }

    /** Adds what an ended process counted. */
    void add(Piece.Held part, Clock clock) {
        String key = keyOf(part.entry(), clock);
        parts.computeIfAbsent(key, _ -> new ArrayList<>()).add(part);
        store.append(PART, key, part);
    }

    private static String keyOf(HistoryEntry entry, Clock clock) {
        return String.join(
                " ",
                entry.user().map(String::valueOf).orElse("-"),
                clock.label(),
                String.valueOf(entry.workload().length()),
                entry.workload(),
                entry.build().orElse(""));
    }

    /**
     * Ends the entries that are due.
     *
     * @param mayCut whether those of running workloads may end
     * @return the segments whose stretches have advanced
     */
    Set<TrackedSegment> endDue(Collection<TrackedSegment> running, Instant now, boolean mayCut) {
        Instant hour = now.truncatedTo(ChronoUnit.HOURS);
        Instant cut = now.isBefore(hour.plus(ON_THE_HOUR)) ? hour : now;
        Map<String, List<Run>> runs = new LinkedHashMap<>();
        parts.keySet().forEach(key -> runs.put(key, new ArrayList<>()));
        for (TrackedSegment segment : running) {
            for (TrackedSegment.Stretch stretch : segment.stretches(cut, Set.of())) {
                runs.computeIfAbsent(keyOf(stretch.entry(), stretch.use().clock()), _ -> new ArrayList<>())
                        .add(new Run(segment, stretch));
            }
        }
        Set<TrackedSegment> advanced = new HashSet<>();
        runs.forEach((key, some) -> {
            List<Piece.Held> before = parts.getOrDefault(key, List.of());
            List<Piece.Held> left = endFinished(
                    before,
                    some.stream().map(run -> run.stretch.entry().began()).min(Comparator.naturalOrder()));
            List<Piece> all = Stream.<Piece>concat(left.stream(), some.stream().map(Run::stretch))
                    .toList();
            boolean isDue = left.stream().mapToLong(Piece::heapBytes).sum() > mostBytes
                    || all.stream()
                            .anyMatch(piece -> !piece.entry()
                                    .began()
                                    .truncatedTo(ChronoUnit.HOURS)
                                    .equals(hour));
            if (isDue && mayCut) {
                end(all);
                left = List.of();
                some.forEach(run -> {
                    run.segment.advance(run.stretch);
                    advanced.add(run.segment);
                });
            }
            if (left.size() < before.size()) {
                put(key, left);
                parts.put(key, new ArrayList<>(left));
            }
        });
        parts.values().removeIf(List::isEmpty);
        return advanced;
    }

    /** Processes that overlap in time are one job. Ends the jobs that no running process overlaps, and returns the rest. */
    private List<Piece.Held> endFinished(List<Piece.Held> ended, Optional<Instant> runningSince) {
        List<Piece.Held> job = new ArrayList<>();
        Instant until = Instant.MIN;
        long bytes = 0;
        for (Piece.Held part : ended.stream()
                .sorted(Comparator.comparing(each -> each.entry().began()))
                .toList()) {
            boolean isOver = !part.entry().began().isBefore(until)
                    && runningSince.filter(until::isAfter).isEmpty();
            if (!job.isEmpty() && (isOver || bytes > mostBytes)) {
                end(job);
                job = new ArrayList<>();
                bytes = 0;
            }
            job.add(part);
            bytes += part.heapBytes();
            until = until.isAfter(part.entry().ended()) ? until : part.entry().ended();
        }
        if (!job.isEmpty() && runningSince.filter(until::isAfter).isEmpty()) {
            end(job);
            return List.of();
        }
        return job;
    }

    private void end(List<? extends Piece> pieces) {
        if (pieces.size() == 1 && pieces.getFirst() instanceof Piece.Held only) {
            store.add(only);
            return;
        }
        Workload sum = pieces.stream().map(Piece::counts).reduce(Workload::plus).orElseThrow();
        boolean inStep = pieces.stream().anyMatch(piece -> piece.entry().endedInStep());
        if (!sum.isBlank() || inStep) {
            store.add(Piece.Held.of(
                    sum,
                    pieces.getFirst().entry().user(),
                    pieces.stream()
                            .map(piece -> piece.entry().period())
                            .reduce(Period::span)
                            .orElseThrow(),
                    inStep));
        }
    }

    /** Everything that is counted and in no entry yet. */
    List<Piece> pieces(Collection<TrackedSegment> running, Instant now) {
        return Stream.<Piece>concat(
                        parts.values().stream().flatMap(List::stream),
                        running.stream().flatMap(segment -> segment.stretches(now, Set.of()).stream()))
                .toList();
    }
}
