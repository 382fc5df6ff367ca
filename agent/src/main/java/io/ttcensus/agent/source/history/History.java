package io.ttcensus.agent.source.history;

import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.agent.io.StreamedArray;
import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.report.HistoryJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The history as of one poll. Any thread may read it. A failure to read the store is an {@link UncheckedIOException}. */
public final class History {
    private static final Comparator<Piece> NEWEST_FIRST = Comparator.comparing(
                    (Piece piece) -> piece.entry().ended())
            .thenComparingLong(piece -> piece.entry().id())
            .reversed();

    private final Optional<Entries> stored;
    private final long lastStoredId;
    private final List<Piece> unsaved;
    private final List<Piece> running;
    private final Duration maxAge;
    private final long maxBytes;
    private final long heapBytes;

    History(
            Optional<Entries> stored,
            long lastStoredId,
            List<Piece> unsaved,
            List<Piece> running,
            Duration maxAge,
            long maxBytes,
            long heapBytes) {
        this.stored = stored;
        this.lastStoredId = lastStoredId;
        this.unsaved = unsaved;
        this.running = running;
        this.maxAge = maxAge;
        this.maxBytes = maxBytes;
        this.heapBytes = heapBytes;
    }

    /** The JSON list of the newest {@code limit} of the chosen entries, and of the chosen workloads whose entries have not ended. */
    public JsonObject list(Selection chosen, long limit) {
        Map<String, HistoryEntry> earliest = new TreeMap<>();
        running.stream()
                .map(Piece::entry)
                .filter(chosen::takes)
                .sorted(Comparator.comparing(HistoryEntry::began))
                .forEachOrdered(entry -> earliest.putIfAbsent(entry.workload(), entry));
        return HistoryJson.streamed(
                        reachesBackTo(),
                        maxAge,
                        maxBytes,
                        new StreamedArray<>(out -> forEach(chosen, unsaved, limit, piece -> out.accept(piece.entry()))))
                .with(
                        "running",
                        earliest.values().stream().map(HistoryJson::running).toList());
    }

    public void forEach(Selection chosen, Consumer<HistoryEntry> reader) {
        forEach(chosen, unsaved, Long.MAX_VALUE, piece -> reader.accept(piece.entry()));
    }

    public Optional<Sum> entry(long id) {
        try {
            Optional<Piece> found = id > lastStoredId || stored.isEmpty()
                    ? unsaved.stream().filter(each -> each.entry().id() == id).findFirst()
                    : stored.get().find(id);
            return found.map(piece -> new Sum(heapBytes).add(piece));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The sum of the chosen entries, those that are still running included. */
    public Sum period(Selection chosen) {
        Sum sum = new Sum(heapBytes);
        forEach(
                chosen.ofEveryWorkload(),
                Stream.concat(unsaved.stream(), running.stream()).toList(),
                Long.MAX_VALUE,
                piece -> sum.add(piece, chosen.workload()));
        return sum;
    }

    /** The sum of the chosen entries that have not ended. */
    public Sum running(Selection chosen) {
        Sum sum = new Sum(heapBytes);
        among(running, chosen).forEach(sum::add);
        return sum;
    }

    /** When the oldest entry began. */
    public Optional<Instant> reachesBackTo() {
        try {
            return (stored.isEmpty() ? Optional.<Instant>empty() : stored.get().firstBeginning())
                    .or(() -> unsaved.stream().map(each -> each.entry().began()).min(Comparator.naturalOrder()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Piece> among(List<Piece> pieces, Selection chosen) {
        return pieces.stream()
                .filter(each -> chosen.takes(each.entry()))
                .sorted(NEWEST_FIRST)
                .toList();
    }

    private void forEach(Selection chosen, List<Piece> inMemory, long limit, Consumer<Piece> reader) {
        List<Piece> newest = among(inMemory, chosen);
        newest.stream().limit(limit).forEachOrdered(reader);
        try {
            if (stored.isPresent()) {
                stored.get().forEach(chosen, lastStoredId, limit - newest.size(), reader);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
