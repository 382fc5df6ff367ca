package io.ttcensus.agent.source.history;

import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The table of entries. A reader holds the database for one short statement at a time, so it never delays a poll for long. */
final class Entries {
    private static final int PAGE = 500;
    private static final String COLUMNS =
            "id, workload, user, build, began, ended, steps, tokens, seconds, slow_steps, ended_in_step, heap_bytes";

    private final Database database;

    /** Its counts stay on disk until they are asked for. */
    private record Stored(HistoryEntry entry, long heapBytes, Database database) implements Piece {
        @Override
        public Workload counts() {
            try {
                return database
                        .select(
                                row -> new Packed(row.getBytes(1), heapBytes),
                                "SELECT counts FROM entries WHERE id = ?",
                                entry.id())
                        .stream()
                        .findFirst()
                        .orElseThrow(() -> new IOException("entry " + entry.id() + " has just expired"))
                        .unpackOne();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    Entries(Database database) {
        this.database = database;
    }

    long lastId() throws IOException {
        return database.number("SELECT seq FROM sqlite_sequence WHERE name = 'entries'");
    }

    /** It may be repeated, since a commit that reported a failure can still have reached the disk. */
    void insert(Piece.Held piece) throws IOException {
        HistoryEntry entry = piece.entry();
        database.run(
                "INSERT OR REPLACE INTO entries (" + COLUMNS
                        + ", counts) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                entry.id(),
                entry.workload(),
                entry.user().orElse(null),
                entry.build().orElse(null),
                Selection.nanos(entry.began()),
                Selection.nanos(entry.ended()),
                entry.steps(),
                entry.tokens(),
                entry.seconds().plainSeconds(),
                entry.slowSteps(),
                entry.endedInStep(),
                piece.heapBytes(),
                piece.packed().gzipped());
    }

    /** Removes the entries that ended before then, and the oldest of the others until the table has at most those bytes. */
    void trim(Instant oldest, long mostBytes) throws IOException {
        database.run("DELETE FROM entries WHERE ended < ?", Selection.nanos(oldest));
        if (database.usedBytes() > mostBytes) {
            long live = database.number(
                    "SELECT sum(pgsize) FROM dbstat WHERE name IN ('live', 'live_by_name') AND aggregate = TRUE");
            while (database.usedBytes() - live > mostBytes && firstEnd().isPresent()) {
                database.run("DELETE FROM entries WHERE id = (SELECT id FROM entries ORDER BY ended LIMIT 1)");
            }
        }
    }

    Optional<Instant> firstEnd() throws IOException {
        return first("ended");
    }

    /** When the entry that ended first began. */
    Optional<Instant> firstBeginning() throws IOException {
        return first("began");
    }

    private Optional<Instant> first(String column) throws IOException {
        return database
                .select(
                        row -> Instant.EPOCH.plusNanos(row.getLong(1)),
                        "SELECT " + column + " FROM entries ORDER BY ended LIMIT 1")
                .stream()
                .findFirst();
    }

    Optional<Piece> find(long id) throws IOException {
        return database.select(this::read, "SELECT " + COLUMNS + " FROM entries WHERE id = ?", id).stream()
                .findFirst();
    }

    /** At most {@code limit} of the chosen entries up to {@code lastId}, the one that ended last at the front. */
    void forEach(Selection chosen, long lastId, long limit, Consumer<Piece> reader) throws IOException {
        long ended = Long.MAX_VALUE;
        long id = Long.MAX_VALUE;
        for (long left = limit; left > 0; left -= PAGE) {
            List<Piece> page = database.select(
                    this::read,
                    "SELECT " + COLUMNS + " FROM entries WHERE " + Selection.SQL
                            + " AND ended >= ?2 AND id <= ?4 AND (ended, id) < (?5, ?6) ORDER BY ended DESC, id DESC LIMIT "
                            + Math.min(PAGE, left),
                    chosen.workload().orElse(null),
                    Selection.nanos(chosen.since()),
                    Selection.nanos(chosen.until()),
                    lastId,
                    ended,
                    id);
            page.stream().filter(piece -> chosen.takes(piece.entry())).forEachOrdered(reader);
            if (page.size() < PAGE) {
                return;
            }
            ended = Selection.nanos(page.getLast().entry().ended());
            id = page.getLast().entry().id();
        }
    }

    private Piece read(ResultSet row) throws SQLException {
        return new Stored(
                new HistoryEntry(
                        row.getLong("id"),
                        row.getString("workload"),
                        Optional.ofNullable(row.getString("user")).map(Long::valueOf),
                        Optional.ofNullable(row.getString("build")),
                        Instant.EPOCH.plusNanos(row.getLong("began")),
                        Instant.EPOCH.plusNanos(row.getLong("ended")),
                        row.getLong("steps"),
                        row.getLong("tokens"),
                        Elapsed.ofSeconds(new BigDecimal(row.getString("seconds"))),
                        row.getLong("slow_steps"),
                        row.getBoolean("ended_in_step")),
                row.getLong("heap_bytes"),
                database);
    }
}
