package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.agent.source.card.CardJoin;
import io.ttcensus.agent.source.history.HistoryLimits;
import io.ttcensus.agent.source.history.Store;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.LatencyTrend;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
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
 * The totals of every process that has used the probe since this boot, and the history of their workloads. One thread polls it.
 *
 * <p>A poll reads, then saves, and only then removes ended segments. Whatever could not be saved is still in a segment or
 * its copy. A crash at any point therefore loses nothing and doubles nothing.
 */
public final class Ledger implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

    /** A backlog is saved in parts, so that memory does not follow its length. */
    private static final int MAX_UNSAVED_ENDINGS = 64;

    /** The first counts of an older process have no known place in time. */
    private static final long MAX_TREND_AGE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final Folders folders;
    private final Store store;
    private final LedgerState state;
    private final Copies copies;
    private final SegmentWatch watch;
    private final RecentWindow recent;
    private final LatencyTrends recentTrends;
    private final LatencyTrends dayTrends = new LatencyTrends(Duration.ofDays(1));
    private final Snapshots snapshots = new Snapshots();
    private final Capacity capacity;
    private final Time time;

    private final List<Path> imported = new ArrayList<>();
    private final List<TrackedSegment> justEnded = new ArrayList<>();
    private final Set<String> failing = new HashSet<>();
    private long savingNanos;
    private long lastPollNanos;
    private boolean hasPolled;
    private volatile long recentNanos;

    /** {@code monotonicNanos} must be the probe's clock, as {@link System#nanoTime()} is. */
    public record Time(LongSupplier monotonicNanos, InstantSource wall, String bootId) {
        public static Time system() {
            // Where a sandbox hides the boot's id, the time of the boot tells one from the next.
            String bootId = OptionalFiles.text(Path.of("/proc/sys/kernel/random/boot_id"))
                    .or(() -> OptionalFiles.text(Path.of("/proc/stat"))
                            .flatMap(text -> text.lines()
                                    .filter(line -> line.startsWith("btime "))
                                    .findFirst()))
                    .orElse("");
            return new Time(System::nanoTime, InstantSource.system(), bootId);
        }

        long nanos() {
            return monotonicNanos.getAsLong();
        }
    }

    @FunctionalInterface
    private interface Task {
        void run() throws IOException;
    }

    /** A workload leaves the live view once it has had no process for {@code retain}, or never if that is zero. */
    public Ledger(
            Folders folders,
            Duration recentWindow,
            Duration retain,
            HistoryLimits history,
            Capacity capacity,
            CardJoin cards,
            Time time) {
        this.folders = folders;
        this.capacity = capacity;
        this.time = time;
        store = new Store(folders.state(), history);
        copies = new Copies(folders);
        try {
            folders.claimOrRefuse();
            state = store.load(() -> new LedgerState(store, capacity, retain, time));
            for (Path folder : folders.importable()) {
                if (EarlierState.importFrom(folder, state)) {
                    imported.add(folder);
                }
            }
        } catch (IOException e) {
            release();
            throw BadInputException.cannot(
                    "read the state in " + folders.state(), e, "fix that, or choose another --state-dir");
        } catch (RuntimeException e) {
            release();
            throw e;
        }
        copies.notes().forEach(state::adopt);
        state.findRunningNames();
        watch = new SegmentWatch(folders.segments(), state, copies, cards, capacity.segmentBytes());
        recent = new RecentWindow(recentWindow, capacity.endedBytes());
        recentTrends = new LatencyTrends(recentWindow);
        lastPollNanos = time.nanos();
        recent.watchFrom(lastPollNanos);
        LiveView.Shown restored = state.view.shown();
        if (restored.whole().workloads().stream()
                .anyMatch(each -> !each.isBlank()
                        && restored.endedNanos().getOrDefault(each.name(), lastPollNanos)
                                > lastPollNanos - recent.windowNanos)) {
            recent.lackEarlierCounts();
        }
    }

    public Snapshot poll() {
        long startNanos = time.nanos();
        savingNanos = 0;
        Set<String> listed = new LinkedHashSet<>();
        boolean couldList = attempt("list the segments in " + folders.segments().path(), () -> {
            folders.claimSegments();
            listed.addAll(folders.segments().list());
        });
        boolean isUsable = couldList
                && attempt("let programs record in " + folders.segments().path(), folders::requireOpenSegments);
        List<SegmentWatch.Update> live = new ArrayList<>();
        watch.poll(couldList ? Optional.of(listed) : Optional.empty(), update -> {
            addToRecent(update, startNanos);
            if (update.file().isPresent()) {
                live.add(update);
                copy(update);
                return;
            }
            justEnded.add(update.segment());
            if (justEnded.size() >= MAX_UNSAVED_ENDINGS || state.isViewTooLarge()) {
                state.trimView();
                save();
            }
        });
        if (couldList) {
            attempt(
                    "read what was pruned in " + folders.segments().path(),
                    () -> state.files.countPruned(folders.segments().pruned()));
        }
        // What is not being read leaves the recent window, or it would count again when it is.
        state.open.values().stream()
                .filter(segment -> segment.isCounted && segment.values().isEmpty())
                .flatMap(TrackedSegment::shownNames)
                .forEach(recent::forget);
        state.endPoll();
        boolean couldSave = save();
        lastPollNanos = startNanos;
        hasPolled = true;
        long nowNanos = time.nanos();
        Instant now = time.wall().instant();
        recentNanos = recent.lengthNanos(nowNanos);
        Snapshot snapshot = snapshots.of(
                state,
                live,
                watch,
                recent.parts(nowNanos),
                now.minusNanos(recentNanos),
                nowNanos - savingNanos,
                store.history(
                        state.entries.pieces(state.open.values(), now),
                        (watch.leftBytes() + capacity.endedBytes() - state.view.bytes()) / 2),
                List.of(
                        new CollectorStatus("segments", isUsable, (nowNanos - startNanos - savingNanos) / 1e9),
                        new CollectorStatus("state", couldSave, savingNanos / 1e9)));
        state.observed(snapshot.activities());
        return snapshot;
    }

    /** How far back the recent window of the last poll reaches. Any thread may ask. */
    public Elapsed recentLength() {
        return Elapsed.ofNanos(recentNanos);
    }

    /** A workload's latency since the agent started, over the recent window or else a day. Any thread may ask. */
    public Optional<LatencyTrend> latencyTrend(String workload, boolean isRecent) {
        return (isRecent ? recentTrends : dayTrends).of(workload, time.wall().instant());
    }

    /** Where there is no space for a copy, the store takes the values instead. */
    private void copy(SegmentWatch.Update update) {
        long startNanos = time.nanos();
        boolean hasChanged = !update.previous().equals(update.segment().shown());
        try {
            copies.save(update.segment(), update.file().orElseThrow(), hasChanged);
        } catch (IOException e) {
            LOG.debug("cannot copy {}: {}", update.segment().name, e.toString());
            if (hasChanged) {
                state.checkpoint(update.segment());
            }
        }
        savingNanos += time.nanos() - startNanos;
    }

    private boolean save() {
        long startNanos = time.nanos();
        state.takeReduced().forEach(recent::forget);
        boolean couldSave = attempt("save the state in " + folders.state(), () -> {
            folders.claimState();
            store.save(time.wall().instant(), state::putAll);
        });
        try {
            if (couldSave) {
                removeSaved();
            } else {
                for (TrackedSegment segment : justEnded) {
                    copies.note(segment);
                }
            }
        } catch (IOException e) {
            LOG.debug("cannot tidy {}: {}", folders.segments().path(), e.toString());
        }
        justEnded.clear();
        savingNanos += time.nanos() - startNanos;
        return couldSave;
    }

    private void removeSaved() throws IOException {
        copies.keepOnly(state.open.keySet());
        folders.segments().removeSaved(state.files::hasEnded);
        while (!imported.isEmpty()) {
            EarlierState.remove(imported.removeLast());
        }
    }

    /** On the first read, the counts are dated at the start of their process. */
    private void addToRecent(SegmentWatch.Update update, long nowNanos) {
        String name = update.segment().name;
        Census counts = update.segment()
                .shown()
                .filter(_ -> state.isOfThisBoot(update.segment()))
                .orElse(Census.EMPTY);
        Instant now = time.wall().instant();
        if (update.previous().isEmpty()) {
            long startedNanos = nowNanos
                    - Math.max(
                            0,
                            TimeUnit.NANOSECONDS.convert(
                                    Duration.between(update.contents().started(), now)));
            if (hasPolled) {
                recent.add(name, Census.EMPTY, counts, startedNanos);
            } else if (update.segment().seen.isAfter(now.minusNanos(recent.windowNanos))
                    && !counts.equals(Census.EMPTY)) {
                recent.addFound(name, counts, startedNanos);
            }
            if (nowNanos - startedNanos < MAX_TREND_AGE_NANOS) {
                addToTrends(Census.EMPTY, counts, now);
            }
        } else if (!counts.equals(update.previous().get())) {
            recent.add(name, update.previous().get(), counts, lastPollNanos);
            addToTrends(update.previous().get(), counts, now);
        }
        if (update.file().isEmpty()) {
            recent.finish(name);
        }
    }

    private void addToTrends(Census from, Census to, Instant now) {
        recentTrends.add(from, to, now);
        dayTrends.add(from, to, now);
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

    /** The running segments' values go in the store too, since a reboot may follow. */
    @Override
    public void close() {
        state.checkpointAll();
        save();
        watch.close();
        release();
    }

    private void release() {
        attempt("close the state in " + folders.state(), store::close);
        folders.close();
    }
}
