package io.ttcensus.agent.source.history;

import io.ttcensus.agent.io.AtomicFile;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.BadJsonException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/**
 * The SQLite file, through one connection that any thread may use for one statement or transaction at a time. It connects
 * again after a failure. Locking is exclusive, because only then does SQLite read a write-ahead log on a full disk.
 */
final class Database implements AutoCloseable {
    private static final int VERSION = 1;
    private static final int PAGE_BYTES = 4096;
    private static final List<String> SCHEMA = List.of(
            """
            CREATE TABLE entries (
                id INTEGER PRIMARY KEY AUTOINCREMENT, workload TEXT NOT NULL, user INTEGER, build TEXT,
                began INTEGER NOT NULL, ended INTEGER NOT NULL, steps INTEGER NOT NULL, tokens INTEGER NOT NULL,
                seconds TEXT NOT NULL, slow_steps INTEGER NOT NULL, ended_in_step INTEGER NOT NULL,
                heap_bytes INTEGER NOT NULL, counts BLOB NOT NULL)""",
            "CREATE INDEX entries_by_end ON entries (ended)",
            "CREATE TABLE live (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL, json TEXT NOT NULL)",
            "CREATE INDEX live_by_name ON live (kind, name)",
            "PRAGMA user_version = " + VERSION);

    static {
        // The build puts SQLite's library among the jars, so nothing is unpacked and /tmp may be full or noexec.
        // A class from the ahead-of-time cache has no code source to ask.
        String self = String.valueOf(Database.class.getResource("Database.class"));
        Path code = Path.of(URI.create(self.replaceAll("^jar:|!?/io/ttcensus/agent/[\\w/]+\\.class$", "")));
        System.getProperties()
                .putIfAbsent("org.sqlite.lib.path", code.resolveSibling("lib").toString());
    }

    final Path file;
    private final long logBytes;
    private @Nullable Connection connection;
    private Optional<String> damage = Optional.empty();

    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    @FunctionalInterface
    interface Transaction {
        void run() throws IOException;
    }

    /** The write-ahead log is kept to about {@code logBytes}. */
    Database(Path file, long logBytes) {
        this.file = file;
        this.logBytes = logBytes;
    }

    /** Whether nothing was ever committed to the file. One from a later release is refused. */
    synchronized boolean isEmpty() throws IOException {
        if (file.toFile().length() == 0) {
            close();
            return true;
        }
        long version = number("PRAGMA user_version");
        try {
            BadJsonException.requireVersion(Math.max(1, version), VERSION);
        } catch (BadJsonException e) {
            close();
            throw new BadInputException("cannot read " + file + ", since " + e.getMessage());
        }
        return version == 0;
    }

    /** What is wrong with the file, if a statement has found it damaged. */
    synchronized Optional<String> damage() {
        return damage;
    }

    /** Returns the file's new name. Its log goes with it. */
    synchronized Path setAside() throws IOException {
        close();
        Path aside = AtomicFile.setAside(file, Path.of(file + ".corrupt-"));
        if (Files.exists(Path.of(file + "-wal"))) {
            Files.move(Path.of(file + "-wal"), Path.of(aside + "-wal"));
        }
        damage = Optional.empty();
        return aside;
    }

    /** Plain statements begin and end it, because the driver's own transactions do not recover from a failed commit. */
    synchronized void commit(Transaction transaction) throws IOException {
        boolean isEmpty = isEmpty();
        boolean isCommitted = false;
        try {
            run("BEGIN IMMEDIATE");
            for (String statement : isEmpty ? SCHEMA : List.<String>of()) {
                run(statement);
            }
            transaction.run();
            run("COMMIT");
            isCommitted = true;
        } finally {
            if (!isCommitted) {
                close();
            }
        }
    }

    void run(String sql, @Nullable Object... values) throws IOException {
        select(_ -> true, sql, values);
    }

    /** The first column of the first row, or 0. */
    long number(String sql, @Nullable Object... values) throws IOException {
        return select(row -> row.getLong(1), sql, values).stream().findFirst().orElse(0L);
    }

    synchronized <T> List<T> select(RowReader<T> reader, String sql, @Nullable Object... values) throws IOException {
        try (PreparedStatement statement = connected().prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            List<T> all = new ArrayList<>();
            if (statement.execute()) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        all.add(reader.read(rows));
                    }
                }
            }
            return all;
        } catch (SQLException e) {
            SQLiteErrorCode code = SQLiteErrorCode.getErrorCode(e.getErrorCode());
            String reason = String.valueOf(e.getMessage()).replaceFirst("(?s)^\\[\\w+].*?\\((.*)\\)$", "$1");
            if (code == SQLiteErrorCode.SQLITE_CORRUPT || code == SQLiteErrorCode.SQLITE_NOTADB) {
                damage = Optional.of(reason);
            }
            throw new IOException(reason, e);
        }
    }

    /** The bytes of the pages that are in use. */
    long usedBytes() throws IOException {
        return PAGE_BYTES * (number("PRAGMA page_count") - number("PRAGMA freelist_count"));
    }

    private Connection connected() throws SQLException {
        if (connection != null) {
            return connection;
        }
        boolean isNew = file.toFile().length() == 0;
        // An exclusive lock needs a file that can be written, and a failing disk is often remounted read-only.
        String options = isNew || Files.isWritable(file) ? "" : "?vfs=unix-none";
        Connection opened = new SQLiteConfig().createConnection("jdbc:sqlite:" + file.toUri() + options);
        try (Statement statement = opened.createStatement()) {
            statement.execute("PRAGMA locking_mode = EXCLUSIVE");
            if (isNew) {
                // It is ignored once the journal mode is set.
                statement.execute("PRAGMA auto_vacuum = FULL");
            }
            statement.execute("PRAGMA journal_mode = WAL");
            statement.execute("PRAGMA synchronous = NORMAL");
            statement.execute("PRAGMA temp_store = MEMORY");
            statement.execute("PRAGMA journal_size_limit = " + logBytes);
            statement.execute("PRAGMA wal_autocheckpoint = " + Math.max(1, logBytes / PAGE_BYTES));
        } catch (SQLException e) {
            opened.close();
            throw e;
        }
        connection = opened;
        return opened;
    }

    /** It rolls back what is not committed. */
    @Override
    public synchronized void close() throws IOException {
        Connection open = connection;
        connection = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
