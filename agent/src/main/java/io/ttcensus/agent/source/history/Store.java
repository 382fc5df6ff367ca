package io.ttcensus.agent.source.history;

import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.Json;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What outlasts the agent: the history's entries, and the records from which the ledger continues. Changes wait in memory
 * until {@link #save} has committed all of them together, however long the disk stays full. For one thread, except
 * {@link History}.
 */
public final class Store implements AutoCloseable {
    public static final String FILE = "ttcensus.db";
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);
    private static final long MAX_LOG_BYTES = 4 << 20;

    private final Path folder;
    private final Database database;
    private final Entries entries;
    private final HistoryLimits limits;
    private final Map<Slot, Change> changes = new LinkedHashMap<>();
    private final List<Piece.Held> newEntries = new ArrayList<>();
    private long lastRecordId;
    private long lastEntryId;
    private long unsavedBytes;

    /** Whether the file lacks the earlier records, and the changes have them all. */
    private boolean isStartingOver;

    /** When the oldest entry ended. At first it is not known, so the first save applies the limits. */
    private Optional<Instant> firstEnd = Optional.of(Instant.MIN);

    /** One kind of the ledger's records, which are JSON. A name has any number of them, in order. */
    public record Kind<T>(String label, Class<T> type) {}

    private record Slot(String kind, String name) {}

    private record Change(boolean clears, Map<Long, String> added) {}

    private record Text(String name, String json) {}

    /** Reads the records with {@link #forEach}. */
    @FunctionalInterface
    public interface Loader<T> {
        T load() throws IOException;
    }

    public Store(Path folder, HistoryLimits limits) {
        this.folder = folder;
        this.limits = limits;
        database = new Database(folder.resolve(FILE), Math.min(MAX_LOG_BYTES, limits.bytesIn(folder) / 16));
        entries = new Entries(database);
    }

    /** A damaged file is set aside, and {@code loader} then runs again and finds nothing. */
    public <T> T load(Loader<T> loader) throws IOException {
        try {
            isStartingOver = database.isEmpty();
            if (!isStartingOver) {
                lastEntryId = entries.lastId();
                lastRecordId = database.number("SELECT max(id) FROM live");
            }
            return loader.load();
        } catch (IOException e) {
            setAside(database.damage().orElseThrow(() -> e), "the totals of ended workloads start from zero");
        } catch (BadJsonException e) {
            setAside(String.valueOf(e.getMessage()), "the totals of ended workloads start from zero");
        }
        changes.clear();
        unsavedBytes = 0;
        isStartingOver = true;
        return loader.load();
    }

    private void setAside(String damage, String counters) throws IOException {
        LOG.warn(
                "the database is damaged ({}): it is kept as {}. The history starts again, and {}",
                damage,
                database.setAside(),
                counters);
    }

    /** The saved records of a kind, oldest first, with their names. */
    public <T> void forEach(Kind<T> kind, BiConsumer<String, T> reader) throws IOException {
        List<Long> ids = isStartingOver
                ? List.of()
                : database.select(row -> row.getLong(1), "SELECT id FROM live WHERE kind = ? ORDER BY id", kind.label);
        // A few at a time, since together they may be more than the heap holds.
        for (int at = 0; at < ids.size(); at += 16) {
            for (Text text : database.select(
                    row -> new Text(row.getString(1), row.getString(2)),
                    "SELECT name, json FROM live WHERE id BETWEEN ? AND ? AND +kind = ? ORDER BY id",
                    ids.get(at),
                    ids.get(Math.min(ids.size(), at + 16) - 1),
                    kind.label)) {
                reader.accept(text.name, Json.read(new StringReader(text.json), kind.type));
            }
        }
    }

    /** Makes it the name's only record of that kind. */
    public <T> void put(Kind<T> kind, String name, T record) {
        remove(kind, name);
        append(kind, name, record);
    }

    public <T> void append(Kind<T> kind, String name, T record) {
        String json = Json.write(Objects.requireNonNull(record), false);
        changes.computeIfAbsent(new Slot(kind.label, name), _ -> new Change(false, new LinkedHashMap<>()))
                .added
                .put(++lastRecordId, json);
        unsavedBytes += json.length();
    }

    public void remove(Kind<?> kind, String name) {
        Change earlier = changes.put(new Slot(kind.label, name), new Change(true, new LinkedHashMap<>()));
        if (earlier != null) {
            earlier.added.values().forEach(json -> unsavedBytes -= json.length());
        }
    }

    /** Gives the entry its id. */
    public void add(Piece.Held entry) {
        newEntries.add(new Piece.Held(entry.entry().withId(++lastEntryId), entry.packed()));
        unsavedBytes += entry.packed().gzipped().length;
    }

    /** Whether anything waits to be saved. */
    public boolean hasChanges() {
        return !changes.isEmpty() || !newEntries.isEmpty();
    }

    /** The memory that the changes take until they are saved. */
    public long unsavedBytes() {
        return unsavedBytes;
    }

    /**
     * Commits the changes, and applies the history's limits.
     *
     * @param putAll puts every record again, for when the file has been removed or set aside
     */
    public void save(Instant now, Runnable putAll) throws IOException {
        Optional<String> damage = database.damage();
        if (damage.isPresent() && Files.exists(database.file)) {
            setAside(damage.get(), "the counters go on");
        }
        if (!isStartingOver && database.file.toFile().length() == 0) {
            isStartingOver = true;
            putAll.run();
        }
        Instant oldest = limits.age().isZero() ? Instant.EPOCH : now.minus(limits.age());
        if (!hasChanges() && firstEnd.filter(oldest::isAfter).isEmpty()) {
            return;
        }
        database.commit(() -> {
            for (Map.Entry<Slot, Change> change : changes.entrySet()) {
                write(change.getKey(), change.getValue());
            }
            for (Piece.Held entry : newEntries) {
                entries.insert(entry);
            }
            entries.trim(oldest, maxBytes());
        });
        changes.clear();
        newEntries.clear();
        unsavedBytes = 0;
        isStartingOver = false;
        firstEnd = entries.firstEnd();
    }

    private void write(Slot slot, Change change) throws IOException {
        if (change.clears) {
            database.run("DELETE FROM live WHERE kind = ? AND name = ?", slot.kind, slot.name);
        }
        for (Map.Entry<Long, String> record : change.added.entrySet()) {
            database.run(
                    "INSERT OR REPLACE INTO live VALUES (?, ?, ?, ?)",
                    record.getKey(),
                    slot.kind,
                    slot.name,
                    record.getValue());
        }
    }

    private long maxBytes() {
        return limits.bytesIn(folder);
    }

    /**
     * The history as it is now, for any thread.
     *
     * @param running the parts of the entries that have not ended
     * @param heapBytes how much a report may take
     */
    public History history(List<Piece> running, long heapBytes) {
        return new History(
                Optional.of(entries).filter(_ -> !isStartingOver),
                lastEntryId - newEntries.size(),
                List.copyOf(newEntries),
                running,
                limits.age(),
                maxBytes(),
                heapBytes);
    }

    @Override
    public void close() throws IOException {
        database.close();
    }
}
