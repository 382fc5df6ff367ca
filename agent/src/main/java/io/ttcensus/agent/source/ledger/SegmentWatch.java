package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.text.Names;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows segments from when they are made until they end, and enters what they hold in the ledger. */
final class SegmentWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentWatch.class);

    /** A backlog is taken in parts, so that neither open files nor memory follow its length. */
    private static final int MAX_AT_ONCE = 256;

    private final SegmentDirectory directory;
    private final LedgerState state;
    private final long mostBytes;
    private final Map<String, SegmentFile> mapped = new LinkedHashMap<>();

    /** How each refused file looked, so that it is tried again only when that changes. */
    private final Map<String, Map<String, Object>> refusedAs = new HashMap<>();

    private final Set<String> readBefore = new HashSet<>();
    private final Set<String> waiting = new HashSet<>();

    /**
     * What one poll read from one segment.
     *
     * @param previous its values at the last poll, unless this is the first since the agent started
     */
    record Update(
            String name, SegmentContents contents, SegmentFile segment, Optional<Census> previous, boolean alive) {}

    private record Found(String name, Map<String, Object> stamp, SegmentFile segment, boolean alive, long bytes) {}

    /** It holds no more than {@code mostBytes} of segments at once. */
    SegmentWatch(SegmentDirectory directory, LedgerState state, long mostBytes) {
        this.directory = directory;
        this.state = state;
        this.mostBytes = mostBytes;
    }

    /**
     * Reads every segment. One that is mapped is read until its writer ends, even if its name is gone.
     *
     * @param listed the folder's files, if it could be listed
     * @param batches is called at least once, whenever some have been entered in the ledger
     */
    void poll(Optional<Set<String>> listed, Consumer<List<Update>> batches) {
        listed.ifPresent(this::endVanishedSegments);
        List<String> names = new ArrayList<>(mapped.keySet());
        names.addAll(oldestFirst(listed.orElse(Set.of()).stream()
                .filter(name -> !mapped.containsKey(name) && !state.hasEnded(name))
                .toList()));
        long leftBytes = mostBytes;
        int at = 0;
        do {
            List<Found> found = names.subList(at, Math.min(names.size(), at + MAX_AT_ONCE)).stream()
                    .flatMap(name -> find(name).stream())
                    .toList();
            leftBytes = take(found, leftBytes, batches);
            at += MAX_AT_ONCE;
        } while (at < names.size());
    }

    /** How many segments the heap had no space for at the last poll. */
    int waiting() {
        return waiting.size();
    }

    private List<String> oldestFirst(List<String> names) {
        if (names.size() <= MAX_AT_ONCE) {
            return names;
        }
        Map<String, Long> modified = names.stream()
                .collect(Collectors.toMap(
                        name -> name, name -> new File(directory.path().toFile(), name).lastModified()));
        return names.stream()
                .sorted(Comparator.comparing(name -> modified.getOrDefault(name, 0L)))
                .toList();
    }

    /** Running processes are read first, the smallest before the largest. Returns the bytes of the budget that they leave. */
    private long take(List<Found> all, long availableBytes, Consumer<List<Update>> batches) {
        long leftBytes = availableBytes;
        List<Found> admitted = new ArrayList<>();
        for (Found each : all.stream()
                .sorted(Comparator.comparing((Found one) -> !one.alive).thenComparingLong(Found::bytes))
                .toList()) {
            if (each.bytes > leftBytes) {
                refuse(each.name, each.stamp, tooLarge(each.bytes, leftBytes));
            } else {
                admitted.add(each);
                waiting.remove(each.name);
                leftBytes -= each.alive ? each.bytes : 0;
            }
        }
        admitted.sort(Comparator.comparingLong(each -> each.segment.startedUnixNanos()));
        List<Update> batch = new ArrayList<>();
        long endedBytes = 0;
        for (Found each : admitted) {
            endedBytes += each.alive ? 0 : each.bytes;
            if (endedBytes > leftBytes) {
                batches.accept(List.copyOf(batch));
                batch.clear();
                endedBytes = each.bytes;
            }
            read(each).ifPresent(batch::add);
        }
        batches.accept(batch);
        return leftBytes;
    }

    private static BadSegmentException tooLarge(long bytes, long leftBytes) {
        return new BadSegmentException(
                BadSegmentException.Reason.TOO_LARGE,
                "it holds " + (bytes >> 10) + " KiB, and the heap has space for " + (leftBytes >> 10)
                        + " KiB more of segments. It is read once there is space: raise the agent's memory limit or its -Xmx, or lower that program's TTCENSUS_MAX_KEYS");
    }

    private Optional<Found> find(String name) {
        if (refusedAs.containsKey(name) && refusedAs.get(name).equals(stampOf(name))) {
            return Optional.empty();
        }
        Map<String, Object> stamp = mapped.containsKey(name) ? Map.of() : stampOf(name);
        try {
            SegmentFile segment = mapped.containsKey(name) ? mapped.get(name) : directory.open(name);
            mapped.put(name, segment);
            return Optional.of(new Found(name, stamp, segment, segment.isWriterAlive(), segment.usedBytes()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (BadSegmentException e) {
            refuse(name, stamp, e);
            return Optional.empty();
        }
    }

    private Optional<Update> read(Found found) {
        String name = found.name;
        try {
            Optional<Census> last = state.lastValues(name);
            SegmentContents contents = found.segment.read(last.orElse(Census.EMPTY));
            if (last.isPresent() && !contents.census().covers(last.get())) {
                if (!contents.whole()) {
                    return Optional.empty();
                }
                throw new BadSegmentException(BadSegmentException.Reason.CORRUPT, "a counter in it fell");
            }
            refusedAs.remove(name);
            Update update = new Update(
                    name, contents, found.segment, readBefore.add(name) ? Optional.empty() : last, found.alive);
            state.enter(name, contents.census(), contents.pruned());
            if (!found.alive) {
                release(name);
                state.end(name);
            }
            return Optional.of(update);
        } catch (BadSegmentException e) {
            refuse(name, found.stamp, e);
            return Optional.empty();
        }
    }

    /** Its last good values stay in the ledger. The file is left alone. */
    private void refuse(String name, Map<String, Object> stamp, BadSegmentException cause) {
        release(name);
        if (cause.reason() != BadSegmentException.Reason.UNREADABLE
                && cause.reason() != BadSegmentException.Reason.TOO_LARGE) {
            refusedAs.put(name, stamp);
        }
        boolean beginsToWait = cause.reason() == BadSegmentException.Reason.TOO_LARGE && waiting.add(name);
        if (state.refuse(name, cause.reason()) || beginsToWait) {
            LOG.warn("skipping {} in {}: {}", Names.printable(name), directory.path(), cause.getMessage());
        }
    }

    private void endVanishedSegments(Set<String> listed) {
        state.keepOnly(listed, mapped.keySet());
        refusedAs.keySet().retainAll(listed);
        waiting.removeIf(name -> !listed.contains(name) || refusedAs.containsKey(name));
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
