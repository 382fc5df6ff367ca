package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.census.model.Census;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The totals of every process that has used the probe since this boot. One thread polls it.
 *
 * <p>A poll reads, then saves, and only then removes ended segments and returns what may be served. A crash at any
 * point therefore loses nothing and doubles nothing.
 */
public final class Ledger implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

    private final Folders folders;
    private final Store store;
    private final SegmentWatch watch;
    private final RecentWindow recent;
    private final Snapshots snapshots = new Snapshots();
    private final Time time;
    private final Duration retain;

    private final Set<String> failing = new HashSet<>();
    private long savingNanos;
    private long lastPollNanos;
    private long liveChipRows;

    /** {@code monotonicNanos} must be the probe's clock, as {@link System#nanoTime()} is. */
    public record Time(LongSupplier monotonicNanos, InstantSource wall, String bootId) {
        public static Time system() {
            // Some sandboxes hide it. The default state folder is emptied by a reboot anyway.
            String bootId = OptionalFiles.text(Path.of("/proc/sys/kernel/random/boot_id"))
                    .orElse("");
            return new Time(System::nanoTime, InstantSource.system(), bootId);
        }
    }

    @FunctionalInterface
    private interface Task {
        void run() throws IOException;
    }

    /** A workload is forgotten once it has had no process for {@code retain}, or never if that is zero. */
    public Ledger(Folders folders, Duration recentWindow, Duration retain, Capacity capacity, Time time) {
        this.retain = retain;
        this.folders = folders;
        this.time = time;
        try {
            folders.claimOrRefuse();
            store = new Store(folders.state(), time.bootId(), capacity);
        } catch (RuntimeException e) {
            folders.close();
            throw e;
        }
        watch = new SegmentWatch(folders.segments(), store.state, capacity.segmentBytes());
        recent = new RecentWindow(recentWindow);
    }

    public Snapshot poll() {
        long startNanos = time.monotonicNanos().getAsLong();
        Set<String> listed = new LinkedHashSet<>();
        boolean couldList = attempt("list the segments in " + folders.segments().path(), () -> {
            folders.claimSegments();
            listed.addAll(folders.segments().list());
        });
        List<SegmentContents> live = new ArrayList<>();
        savingNanos = 0;
        watch.poll(couldList ? Optional.of(listed) : Optional.empty(), updates -> {
            updates.forEach(update -> addToRecent(update, startNanos));
            updates.stream()
                    .filter(SegmentWatch.Update::alive)
                    .map(SegmentWatch.Update::contents)
                    .forEach(live::add);
            store.state.retire(startNanos, retain).forEach(recent::forget);
            save(updates, startNanos);
        });
        lastPollNanos = startNanos;
        liveChipRows = live.stream()
                .map(SegmentContents::census)
                .mapToLong(Capacity::chipRowsOf)
                .sum();
        boolean couldSave = !failing.contains(saving());
        if (couldSave) {
            listed.stream().filter(store.state::hasEnded).forEach(this::remove);
        }
        long nowNanos = time.monotonicNanos().getAsLong();
        return snapshots.of(
                store.state,
                live,
                watch.waiting(),
                recent.parts(nowNanos),
                time.wall().instant().minusNanos(recent.windowNanos),
                nowNanos - savingNanos,
                List.of(
                        new CollectorStatus("segments", couldList, (nowNanos - startNanos - savingNanos) / 1e9),
                        new CollectorStatus("state", couldSave, savingNanos / 1e9)));
    }

    /** How many per-chip rows the running processes had at the last poll. */
    public long liveChipRows() {
        return liveChipRows;
    }

    private void save(List<SegmentWatch.Update> updates, long pollNanos) {
        long startNanos = time.monotonicNanos().getAsLong();
        boolean couldSave = attempt(saving(), () -> {
            folders.claimState();
            store.save(updates, pollNanos);
        });
        if (!couldSave) {
            store.missed();
        }
        savingNanos += time.monotonicNanos().getAsLong() - startNanos;
    }

    private String saving() {
        return "save the state in " + folders.state();
    }

    /** On the first read, the counts are dated at the start of their process. */
    private void addToRecent(SegmentWatch.Update update, long nowNanos) {
        Census counts = update.contents().census();
        if (update.previous().isEmpty()) {
            long ageNanos = TimeUnit.NANOSECONDS.convert(
                    Duration.between(update.contents().started(), time.wall().instant()));
            recent.add(update.name(), Census.EMPTY, counts, nowNanos - Math.max(0, ageNanos));
        } else if (!counts.equals(update.previous().get())) {
            recent.add(update.name(), update.previous().get(), counts, lastPollNanos);
        }
        if (!update.alive()) {
            recent.finish(update.name());
        }
    }

    /** Another user's segment cannot be removed. It then stays, and so does its tombstone. */
    private void remove(String name) {
        try {
            Files.deleteIfExists(folders.segments().path().resolve(name));
        } catch (IOException e) {
            LOG.debug("{} stays: {}", name, e.toString());
        }
    }

    /** A failure is logged when it begins and when it ends. */
    private boolean attempt(String action, Task task) {
        try {
            task.run();
            if (failing.remove(action)) {
                LOG.info("can {} again", action);
            }
            return true;
        } catch (IOException e) {
            if (failing.add(action)) {
                LOG.warn(
                        "cannot {} ({}): serving goes on, and ended segments are kept",
                        action,
                        BadInputException.reason(e));
            }
            return false;
        }
    }

    @Override
    public void close() {
        attempt(saving(), store::close);
        watch.close();
        folders.close();
    }
}
