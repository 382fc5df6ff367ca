package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.bindings.segment.SegmentCopy;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.text.Names;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows segments from when they are made until they end, and enters what they hold in the ledger. */
final class SegmentWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentWatch.class);

    private final SegmentDirectory directory;
    private final LedgerUpdater updater;
    private final Map<String, SegmentFile> mapped = new LinkedHashMap<>();
    /** How each refused file looked, so that it is tried again only when that changes. */
    private final Map<String, Map<String, Object>> refusedAs = new HashMap<>();

    private final Set<String> readBefore = new HashSet<>();

    /**
     * One segment's news.
     *
     * @param previous its values at the last poll, unless this is the first since the agent started
     */
    record Update(String name, SegmentContents contents, SegmentCopy copy, Optional<Census> previous, boolean alive) {}

    SegmentWatch(SegmentDirectory directory, LedgerUpdater updater) {
        this.directory = directory;
        this.updater = updater;
    }

    /**
     * Reads every segment. One that is mapped is read until its writer ends, even if its name is gone.
     *
     * @param listed the folder's files, if it could be listed
     */
    List<Update> poll(Optional<Set<String>> listed) {
        Set<String> names = new LinkedHashSet<>(mapped.keySet());
        listed.ifPresent(names::addAll);
        names.removeIf(updater::isFolded);
        List<Update> updates = new ArrayList<>();
        names.forEach(name -> read(name).ifPresent(updates::add));
        updates.sort(Comparator.comparing(update -> update.contents().started()));
        for (Update update : updates) {
            updater.enter(update.name(), update.contents());
            if (!update.alive()) {
                updater.fold(update.name());
            }
        }
        listed.ifPresent(this::settleVanished);
        return updates;
    }

    private Optional<Update> read(String name) {
        if (refusedAs.containsKey(name) && refusedAs.get(name).equals(stampOf(name))) {
            return Optional.empty();
        }
        Map<String, Object> stamp = mapped.containsKey(name) ? Map.of() : stampOf(name);
        try {
            SegmentFile segment = mapped.containsKey(name) ? mapped.get(name) : directory.open(name);
            mapped.put(name, segment);
            boolean alive = segment.isWriterAlive();
            SegmentContents contents = segment.read();
            Optional<Census> last = updater.lastValues(name);
            if (last.isPresent()
                    && !last.get().equals(contents.census())
                    && !contents.census().covers(last.get())) {
                if (!contents.whole()) {
                    return Optional.empty();
                }
                throw new BadSegmentException(BadSegmentException.Reason.CORRUPT, "a counter in it fell");
            }
            refusedAs.remove(name);
            boolean first = readBefore.add(name);
            if (!alive) {
                release(name);
            }
            return Optional.of(new Update(name, contents, segment.lastRead(), first ? Optional.empty() : last, alive));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (BadSegmentException e) {
            refuse(name, stamp, e);
            return Optional.empty();
        }
    }

    /** Its last good values stay in the ledger. The file is left alone. */
    private void refuse(String name, Map<String, Object> stamp, BadSegmentException cause) {
        release(name);
        if (cause.reason() != BadSegmentException.Reason.UNREADABLE) {
            refusedAs.put(name, stamp);
        }
        if (updater.refuse(name, cause.reason())) {
            LOG.warn("skipping {} in {}: {}", Names.printable(name), directory.path(), cause.getMessage());
        }
    }

    private void settleVanished(Set<String> listed) {
        updater.openNames().stream()
                .filter(name -> !listed.contains(name) && !mapped.containsKey(name))
                .forEach(updater::fold);
        updater.forgetAllBut(listed);
        refusedAs.keySet().retainAll(listed);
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
