package io.ttcensus.agent.cli.run;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TemporaryFolder;
import io.ttcensus.agent.source.card.CardJoin;
import io.ttcensus.agent.source.card.CardWatcher;
import io.ttcensus.bindings.posix.Environment;
import io.ttcensus.bindings.posix.Executable;
import io.ttcensus.bindings.posix.NativeEnvironment;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.CardIdentity;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.steps.Activity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The segments of one run. Each probe that the run starts links its segment into a hidden folder, so an agent can serve
 * and remove the original as usual, and no other process's counts get in.
 */
public final class Recording implements AutoCloseable {
    private static final String PREFIX = ".run-";
    private static final long WATCH_MILLIS = 200;
    /** An hour. A slow step before that has its card, but no readings. */
    private static final int KEPT_CARD_POLLS = 3600;

    private final Path segments;
    private final SegmentDirectory links;
    private final TemporaryFolder folder;
    private final CardJoin join = new CardJoin(KEPT_CARD_POLLS);
    private Optional<CardWatcher> cards = Optional.empty();
    private int ownWriters;
    /** When each segment's writer was last known to run. A process may die with an op open, long before the run ends. */
    private final Map<String, Long> aliveNanos = new ConcurrentHashMap<>();

    private final ScheduledExecutorService watch =
            Executors.newScheduledThreadPool(2, Thread.ofPlatform().daemon().factory());

    /** What the run recorded, the workloads that hung when it was ended, and any warnings about it. */
    public record Result(Census census, Map<String, Activity> hung, List<String> warnings) {}

    public Recording(Path segments) {
        this.segments = segments.toAbsolutePath();

        try {
            new SegmentDirectory(segments).create();
            folder = TemporaryFolder.create(this.segments, PREFIX);
            links = new SegmentDirectory(folder.path());
            links.share();
        } catch (IOException e) {
            throw BadInputException.cannot(
                    "use " + segments + " for segments", e, "set TTCENSUS_DIR to a folder that you can write to");
        }
    }

    /** Makes a program's probes report here, and to any run that this one is itself part of. */
    public void join(Environment environment) {
        environment.set("TTCENSUS_DIR", segments.toString());
        environment.append("TTCENSUS_RUNS", "\n", links.path().toString());
    }

    /** Makes this process's own probe report here too. It must not have been used yet. */
    public void joinSelf(Map<String, String> ownEnvironment) {
        Environment environment = Environment.of(ownEnvironment);
        join(environment);
        Map<String, String> joined = environment.toMap();
        joined.keySet().retainAll(Set.of("TTCENSUS_DIR", "TTCENSUS_RUNS"));
        joined.forEach(NativeEnvironment::set);
        ownWriters = 1;
    }

    /** Starts to note which processes are running, which {@link #read} needs to find hangs. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void watchForHangs() {
        Set<String> dead = new HashSet<>();
        watch.scheduleWithFixedDelay(() -> noteWriters(dead), WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Starts to read the cards, so that {@link #read} can join them to the chips. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void watchCards(Path root) {
        CardWatcher watcher = CardWatcher.open(root, false, join);
        cards = Optional.of(watcher);
        watcher.poll();
        if (!watcher.identities().isEmpty()) {
            watch.scheduleWithFixedDelay(watcher::poll, 1, 1, TimeUnit.SECONDS);
        }
    }

    public List<CardIdentity> cards() {
        return cards.map(CardWatcher::identities).orElse(List.of());
    }

    private void noteWriters(Set<String> dead) {
        try {
            for (String name : links.list()) {
                if (!dead.contains(name)) {
                    long nowNanos = System.nanoTime();
                    if (isAlive(name)) {
                        aliveNanos.put(name, nowNanos);
                    } else {
                        dead.add(name);
                    }
                }
            }
        } catch (IOException e) {
            // The last read reports it.
        }
    }

    private boolean isAlive(String name) throws IOException {
        try (SegmentFile segment = links.open(name)) {
            return segment.isWriterAlive();
        } catch (BadSegmentException e) {
            return false;
        }
    }

    public Result read(Child.Exit exit) {
        List<FinalHangs.Ended> ended = new ArrayList<>();
        int writers = 0;
        List<SegmentContents> contents = new ArrayList<>();
        Set<String> warnings = new LinkedHashSet<>();
        try {
            for (String name : links.list()) {
                try (SegmentFile segment = links.open(name)) {
                    writers += segment.isWriterAlive() ? 1 : 0;
                    contents.add(join.join(segment.read(), Census.EMPTY, false));
                    Long alive = aliveNanos.get(name);
                    if (alive != null && exit.endedNanos().isPresent()) {
                        ended.add(new FinalHangs.Ended(
                                contents.getLast(),
                                Math.min(alive, exit.endedNanos().getAsLong())));
                    }
                } catch (BadSegmentException e) {
                    warnings.add(
                            "a process of the run is left out, since its segment cannot be read: " + e.getMessage());
                }
            }
        } catch (IOException e) {
            warnings.add("the run's segments are gone (" + BadInputException.reason(e) + ")");
        }
        if (exit.leftProcesses() || writers > ownWriters) {
            warnings.add(
                    "a process of the run is still running and may still be recording, so only its counts so far are included");
        }
        Census census = SegmentContents.sum(contents);
        return new Result(census, FinalHangs.of(census, ended), List.copyOf(warnings));
    }

    /** A sentence for a run of this program that has no counts. */
    public static String whyEmpty(Child.Program program) {
        String name = program.command().getFirst();
        return Executable.find(name, program.environment().toMap())
                .flatMap(Executable::privilege)
                .map(privilege -> name + " " + privilege
                        + ", so its probe ignores the run's variables and recorded nothing here: run a copy without"
                        + " that privilege, or read it from an agent that serves " + SegmentDirectory.DEFAULT)
                .orElse("the program recorded nothing: it must use the probe, ttnn or run --spec, must not be setuid or"
                        + " have file capabilities, and TTCENSUS_DISABLE must be unset");
    }

    @Override
    public void close() {
        watch.close();
        cards.ifPresent(CardWatcher::close);
        folder.close();
    }
}
