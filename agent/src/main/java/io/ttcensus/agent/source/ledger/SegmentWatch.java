package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.Heap;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.source.card.CardJoin;
import io.ttcensus.agent.source.history.HeapSize;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.bindings.segment.SegmentOutline;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.text.Names;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows segments from when they are made until they end, and enters what they hold in the ledger. The heap goes first to
 * the rows of running segments, then half of the rest to their timelines, and what is left to ended ones, one at a time.
 */
final class SegmentWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentWatch.class);

    private final SegmentDirectory directory;
    private final LedgerState state;
    private final Copies copies;
    private final CardJoin cards;
    private final long mostBytes;

    /** Those that were running at the last poll. Ended ones are opened only briefly, so a backlog takes no open files. */
    private final Map<String, SegmentFile> mapped = new LinkedHashMap<>();

    /** How each refused file looked, so that it is tried again only when that changes. */
    private final Map<String, Map<String, Object>> refusedAs = new HashMap<>();

    private final Set<String> readBefore = new HashSet<>();
    private final Set<String> waiting = new HashSet<>();
    private final Set<String> withoutTimelines = new HashSet<>();
    private long leftBytes;

    /**
     * What one poll read from one segment.
     *
     * @param previous what it showed at the last poll, unless this is the first since the agent started
     * @param file while it is running
     */
    record Update(
            TrackedSegment segment, SegmentContents contents, Optional<Census> previous, Optional<SegmentFile> file) {}

    private record Found(
            String name, Map<String, Object> stamp, long user, Instant started, boolean alive, SegmentOutline outline) {
        long rowBytes() {
            return HeapSize.of(outline);
        }

        long timelineBytes() {
            return HeapSize.ofSegmentBytes(outline.timelineBytes());
        }
    }

    /** It takes no more than {@code mostBytes} of the heap. */
    SegmentWatch(SegmentDirectory directory, LedgerState state, Copies copies, CardJoin cards, long mostBytes) {
        this.directory = directory;
        this.state = state;
        this.copies = copies;
        this.cards = cards;
        this.mostBytes = mostBytes;
    }

    /**
     * Reads every segment, in the order that they started. One that is mapped is read until its writer ends, even if its
     * name is gone.
     *
     * @param listed the folder's files, if it could be listed
     */
    void poll(Optional<Set<String>> listed, Consumer<Update> reader) {
        Instant now = state.time.wall().instant();
        Set<String> names = new LinkedHashSet<>(mapped.keySet());
        listed.orElse(Set.of()).stream()
                .filter(name -> !state.files.hasEnded(name))
                .forEach(names::add);
        Map<String, Found> found = new LinkedHashMap<>();
        names.forEach(name -> find(name).ifPresent(one -> found.put(name, one)));
        leftBytes = mostBytes;
        for (TrackedSegment segment : List.copyOf(state.open.values())) {
            if (!found.containsKey(segment.name)) {
                keepLastValues(segment, listed.isPresent() && !listed.get().contains(segment.name));
            }
        }
        listed.ifPresent(files -> {
            state.files.keepOnly(files);
            refusedAs.keySet().retainAll(files);
            waiting.removeIf(name -> !files.contains(name) && !state.open.containsKey(name));
        });
        Map<String, Long> timelineBytes = share(found.values());
        for (Found each : found.values().stream()
                .sorted(Comparator.comparing(Found::started))
                .toList()) {
            long forEnded = leftBytes - each.rowBytes() - (isCounted(each.name) ? 0 : state.store.unsavedBytes());
            try {
                if (timelineBytes.containsKey(each.name)) {
                    read(each, timelineBytes.get(each.name), now).ifPresent(reader);
                } else if (!each.alive && forEnded >= 0) {
                    read(each, forEnded, now).ifPresent(reader);
                } else {
                    await(each);
                }
            } catch (NoSuchFileException e) {
                release(each.name);
            } catch (BadSegmentException e) {
                refuse(each.name, each.stamp, e);
            }
        }
    }

    /** The segments that the heap had no space for at the last poll. */
    Set<String> waiting() {
        return waiting;
    }

    /** The running segments that are read without some of their timelines. */
    Set<String> withoutTimelines() {
        return withoutTimelines;
    }

    /** What the running segments left of the heap at the last poll. */
    long leftBytes() {
        return leftBytes;
    }

    /** For each running segment that fits, what its timelines may take. It leaves room to finish those that have been served. */
    private Map<String, Long> share(Collection<Found> found) {
        List<Found> running = found.stream().filter(Found::alive).toList();
        Optional<Found> largestEnded = found.stream()
                .filter(each -> !each.alive && isCounted(each.name))
                .max(Comparator.comparingLong(Found::rowBytes));
        Set<String> admitted = HeapShares.admitted(
                Stream.concat(running.stream(), largestEnded.stream())
                        .map(each -> new HeapShares.Claim(each.name, each.user, each.rowBytes(), isCounted(each.name)))
                        .toList(),
                leftBytes);
        List<Found> smallestFirst = running.stream()
                .filter(each -> admitted.contains(each.name))
                .sorted(Comparator.comparingLong(Found::timelineBytes))
                .toList();
        leftBytes -= smallestFirst.stream().mapToLong(Found::rowBytes).sum();
        long forTimelines =
                Math.max(0, leftBytes - largestEnded.map(Found::rowBytes).orElse(0L)) / 2;
        Map<String, Long> timelineBytes = new HashMap<>();
        for (Found each : smallestFirst) {
            long bytes = Math.min(each.timelineBytes(), forTimelines / (smallestFirst.size() - timelineBytes.size()));
            timelineBytes.put(each.name, bytes);
            forTimelines -= bytes;
            leftBytes -= bytes;
        }
        return timelineBytes;
    }

    private boolean isCounted(String name) {
        return state.open.containsKey(name) && state.open.get(name).isCounted;
    }

    private Optional<Found> find(String name) {
        if (refusedAs.containsKey(name) && refusedAs.get(name).equals(stampOf(name))) {
            return Optional.empty();
        }
        Map<String, Object> stamp = mapped.containsKey(name) ? Map.of() : stampOf(name);
        boolean wasRunning = mapped.containsKey(name);
        try {
            SegmentFile file = open(name);
            boolean alive = file.isWriterAlive();
            if (!alive && wasRunning && isReplaced(name, file)) {
                mapped.remove(name);
                file.close();
                file = open(name);
                alive = file.isWriterAlive();
            }
            Found found = new Found(name, stamp, file.user(), file.started(), alive, file.outline());
            if (!alive && !wasRunning) {
                release(name);
            }
            return Optional.of(found);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (BadSegmentException e) {
            refuse(name, stamp, e);
            return Optional.empty();
        }
    }

    /** A probe whose file was deleted moves to a new one of the same name. Another user could make such a file too. */
    private boolean isReplaced(String name, SegmentFile file) {
        Path path = directory.path().resolve(name);
        return !file.isAt(path) && Folders.ownerOf(path).equals(Optional.of(file.user()));
    }

    private SegmentFile open(String name) throws NoSuchFileException, BadSegmentException {
        SegmentFile file = mapped.containsKey(name) ? mapped.get(name) : directory.open(name);
        mapped.put(name, file);
        return file;
    }

    private Optional<Update> read(Found found, long timelineBytes, Instant now)
            throws NoSuchFileException, BadSegmentException {
        String name = found.name;
        SegmentFile file = open(name);
        boolean hasRoom = timelineBytes >= found.timelineBytes();
        // Pages that a probe has pruned must not be touched. A running one may add some before it is read.
        file.limitTimelines(
                hasRoom && found.alive
                        ? Long.MAX_VALUE
                        : Math.min(found.outline.timelineBytes(), timelineBytes / HeapSize.ofSegmentBytes(1)));
        Optional<TrackedSegment> known = state.known(name);
        Census last = known.map(segment -> segment.values().orElseGet(() -> copies.restore(segment)))
                .orElse(Census.EMPTY);
        SegmentContents contents = cards.join(file.read(last), last, found.alive);
        if (!contents.census().covers(last)) {
            if (!contents.whole()) {
                return Optional.empty();
            }
            throw new BadSegmentException(BadSegmentException.Reason.CORRUPT, "a counter in it fell");
        }
        Instant modified = found.alive ? now : file.modified();
        TrackedSegment segment = track(found, file);
        Optional<Census> previous = readBefore.add(name) ? Optional.empty() : segment.shown();
        if (!segment.values().equals(Optional.of(contents.census()))) {
            state.enter(segment, contents.census(), hasRoom);
        }
        segment.ranUntil(modified, now);
        refusedAs.remove(name);
        waiting.remove(name);
        if (hasRoom) {
            withoutTimelines.remove(name);
        } else if (withoutTimelines.add(name)) {
            LOG.warn(
                    "reading {} without some of its timelines, since the heap has no space for them: {}",
                    name,
                    Heap.REMEDY);
        }
        if (!found.alive) {
            release(name);
            state.end(segment, contents.inFlight());
        }
        return Optional.of(
                new Update(segment, contents, previous, Optional.of(file).filter(_ -> found.alive)));
    }

    private TrackedSegment track(Found found, SegmentFile file) {
        TrackedSegment segment = state.track(found.name, found.started, file.pruned());
        segment.user = Optional.of(found.user);
        segment.heapBytes = found.rowBytes();
        return segment;
    }

    /** A running segment gets its names even so, since its workloads must not seem to have ended. */
    private void await(Found found) {
        SegmentFile file = mapped.get(found.name);
        if (file != null) {
            file.forgetLastRead();
            TrackedSegment segment = track(found, file);
            state.name(segment, found.outline.workloads());
            segment.unload();
        }
        readBefore.remove(found.name);
        withoutTimelines.remove(found.name);
        await(found.name, found.rowBytes());
    }

    private void await(String name, long bytes) {
        state.files.refuse(name, BadSegmentException.Reason.TOO_LARGE);
        if (waiting.add(name)) {
            LOG.warn(
                    "skipping {} in {}: it needs {} KiB of the heap, and {} KiB are free for segments. It is read once there is space: raise the agent's memory limit or its -Xmx, or lower that program's TTCENSUS_MAX_KEYS",
                    name,
                    directory.path(),
                    bytes >> 10,
                    Math.max(0, leftBytes - state.store.unsavedBytes()) >> 10);
        }
    }

    /** For a segment that is gone, or cannot be read any more. */
    private void keepLastValues(TrackedSegment segment, boolean isGone) {
        long bytes = segment.isCounted ? copies.heapBytesOf(segment) : 0;
        if (segment.isCounted && segment.values().isEmpty()) {
            if (bytes > leftBytes) {
                await(segment.name, bytes);
                return;
            }
            state.enter(segment, copies.restore(segment), true);
            segment.ranUntil(segment.seen, state.time.wall().instant());
        }
        waiting.remove(segment.name);
        if (isGone) {
            state.lose(segment);
        } else {
            leftBytes -= bytes;
        }
    }

    /** Its last good values stay in the ledger. The file is left alone. */
    private void refuse(String name, Map<String, Object> stamp, BadSegmentException cause) {
        release(name);
        waiting.remove(name);
        if (cause.reason() != BadSegmentException.Reason.UNREADABLE) {
            refusedAs.put(name, stamp);
        }
        if (state.files.refuse(name, cause.reason())) {
            LOG.warn("skipping {} in {}: {}", Names.printable(name), directory.path(), cause.getMessage());
        }
        TrackedSegment segment = state.open.get(name);
        if (segment != null && segment.values().isEmpty()) {
            keepLastValues(segment, false);
        }
    }

    private Map<String, Object> stampOf(String name) {
        try {
            return OptionalFiles.stamp(directory.path().resolve(name), LinkOption.NOFOLLOW_LINKS);
        } catch (InvalidPathException e) {
            return Map.of();
        }
    }

    private void release(String name) {
        readBefore.remove(name);
        withoutTimelines.remove(name);
        SegmentFile segment = mapped.remove(name);
        if (segment != null) {
            segment.close();
        }
    }

    @Override
    public void close() {
        List.copyOf(mapped.keySet()).forEach(this::release);
    }
}
