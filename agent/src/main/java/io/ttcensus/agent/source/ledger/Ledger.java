package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.census.analysis.ActivityTracker;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
    private final LedgerUpdater updater;
    private final SegmentWatch watch;
    private final RecentWindow recent;
    private final ActivityTracker activity = new ActivityTracker();
    private final Time time;
    private final Duration retain;
    private final Duration recentWindow;
    private final Set<String> failing = new HashSet<>();
    private LedgerState totalled = LedgerState.EMPTY;
    private Census total = Census.EMPTY;
    private long lastPollNanos;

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
    public Ledger(Folders folders, Duration recentWindow, Duration retain, Time time) {
        this.retain = retain;
        this.recentWindow = recentWindow;
        this.folders = folders;
        this.time = time;
        store = new Store(folders.state(), time.bootId());
        try {
            folders.claimOrRefuse();
            updater = new LedgerUpdater(store.load());
        } catch (RuntimeException e) {
            folders.close();
            throw e;
        }
        watch = new SegmentWatch(folders.segments(), updater);
        recent = new RecentWindow(recentWindow);
    }

    public Snapshot poll() {
        long startNanos = time.monotonicNanos().getAsLong();
        Set<String> listed = new LinkedHashSet<>();
        boolean couldList = attempt("list the segments in " + folders.segments().path(), () -> {
            folders.claimSegments();
            listed.addAll(folders.segments().list());
        });
        List<SegmentWatch.Update> updates = watch.poll(couldList ? Optional.of(listed) : Optional.empty());
        updates.forEach(update -> addToRecent(update, startNanos));
        lastPollNanos = startNanos;
        updater.expire(
                        updates.stream()
                                .flatMap(update -> update.contents().census().workloads().stream())
                                .map(Workload::name)
                                .collect(Collectors.toSet()),
                        startNanos,
                        retain)
                .forEach(recent::forget);
        long readNanos = time.monotonicNanos().getAsLong();

        LedgerState state = updater.state();
        boolean couldSave = attempt(saving(), () -> {
            folders.claimState();
            store.save(state, updates);
        });
        if (couldSave) {
            listed.stream().filter(updater::isFolded).forEach(this::remove);
        } else {
            store.missed();
        }
        long savedNanos = time.monotonicNanos().getAsLong();
        return snapshot(
                state,
                updates,
                readNanos,
                List.of(
                        new CollectorStatus("segments", couldList, (readNanos - startNanos) / 1e9),
                        new CollectorStatus("state", couldSave, (savedNanos - readNanos) / 1e9)));
    }

    private String saving() {
        return "save the state in " + folders.state();
    }

    /** Counts found at a first read are only known to be as young as their process. */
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

    /** It may be another user's. Then it stays, and so does its tombstone. */
    private void remove(String name) {
        try {
            Files.deleteIfExists(folders.segments().path().resolve(name));
        } catch (IOException e) {
            LOG.debug("{} stays: {}", name, e.toString());
        }
    }

    private Snapshot snapshot(
            LedgerState state, List<SegmentWatch.Update> updates, long nowNanos, List<CollectorStatus> statuses) {
        if (!state.equals(totalled)) {
            total = state.total().withDistinctNames();
            totalled = state;
        }
        Census names = state.folded().blank();
        List<Snapshot.InFlight> inFlight = updates.stream()
                .filter(SegmentWatch.Update::alive)
                .flatMap(update -> update.contents().open().stream())
                .map(open -> new Snapshot.InFlight(
                        names.distinctName(open.workload(), open.clock()),
                        open.cell(),
                        Math.max(0, nowNanos - open.startNanos()) / 1e9))
                .toList();
        List<Snapshot.Running> running = updates.stream()
                .filter(SegmentWatch.Update::alive)
                .flatMap(update -> update.contents().census().workloads().stream()
                        .map(workload -> new Snapshot.Running(
                                names.distinctName(workload.name(), workload.clock()),
                                workload.steps().steps() > 0,
                                update.contents().writer())))
                .toList();
        Map<String, Double> stepsInFlight = updates.stream()
                .filter(SegmentWatch.Update::alive)
                .flatMap(update -> update.contents().openSteps().stream())
                .collect(Collectors.toMap(
                        open -> names.distinctName(open.workload(), open.clock()),
                        open -> Math.max(0, nowNanos - open.startNanos()) / 1e9,
                        Math::max));
        Census whole = total;
        Instant windowStart = time.wall().instant().minus(recentWindow);
        Supplier<Stream<Census>> parts = recent.parts(nowNanos);
        return new Snapshot(
                total,
                () -> Census.sum(Stream.concat(Stream.of(names), parts.get()))
                        .withDistinctNames()
                        .map(part ->
                                part.withEventsOf(whole.workload(part.name()).orElse(part), windowStart)),
                activity.observe(total, nowNanos, new Hangs(inFlight, stepsInFlight, running)),
                inFlight,
                stepsInFlight,
                running,
                (int) updates.stream().filter(SegmentWatch.Update::alive).count(),
                state.skipped(),
                state.pruned(),
                statuses);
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
