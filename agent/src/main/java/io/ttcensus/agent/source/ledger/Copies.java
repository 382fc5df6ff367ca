package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.AtomicFile;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.source.history.HeapSize;
import io.ttcensus.agent.source.history.Packed;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Workload;
import java.io.IOException;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What running segments have served, in case one vanishes while no agent runs. It is rewritten at each poll, so it stays
 * beside the segments and off the disk. A segment has a copy, in its own layout, and a note with what a copy cannot hold.
 */
final class Copies {
    private static final Logger LOG = LoggerFactory.getLogger(Copies.class);
    private static final String NOTE = ".json";

    private final Folders folders;
    private final SegmentDirectory directory;
    private final Map<String, Noted> noted = new HashMap<>();

    /** A copy has no timelines to find culprits from, so {@code slowSteps} has them. */
    record Note(TrackedSegment.Saved names, Packed slowSteps) {}

    private record Noted(TrackedSegment.Saved names, Census slowSteps) {}

    Copies(Folders folders) {
        this.folders = folders;
        directory = new SegmentDirectory(folders.copies());
    }

    /** The names in each segment's note. */
    Map<String, TrackedSegment.Saved> notes() {
        Map<String, TrackedSegment.Saved> all = new HashMap<>();
        names().forEach(name -> noteOf(name).ifPresent(note -> all.put(name, note.names)));
        return all;
    }

    private Set<String> names() {
        return OptionalFiles.list(directory.path()).stream()
                .filter(_ -> folders.owns(directory.path()))
                .map(file -> file.getFileName().toString().replace(NOTE, ""))
                .filter(SegmentFile::isName)
                .collect(Collectors.toSet());
    }

    private Optional<Note> noteOf(String name) {
        try (Reader text = Files.newBufferedReader(directory.path().resolve(name + NOTE))) {
            Note note = Json.read(text, Note.class);
            note.slowSteps.check();
            return Optional.of(note);
        } catch (IOException | BadJsonException e) {
            LOG.debug("{} has no note: {}", name, e.toString());
            return Optional.empty();
        }
    }

    /** What {@link #restore} would take. */
    long heapBytesOf(TrackedSegment segment) {
        return Math.max(
                segment.heapBytes,
                HeapSize.ofSegmentBytes(
                        directory.path().resolve(segment.name).toFile().length()));
    }

    /** The last values that the segment served. */
    Census restore(TrackedSegment segment) {
        Census saved = segment.unpackCheckpoint();
        return folders.owns(directory.path())
                ? latest(
                        directory,
                        segment.name,
                        noteOf(segment.name)
                                .map(note -> withSlowSteps(saved, note.slowSteps.unpack()))
                                .orElse(saved))
                : saved;
    }

    /** A copy counts only where it is ahead of {@code known}, because a crash can leave an older one behind. */
    static Census latest(SegmentDirectory copies, String name, Census known) {
        try (SegmentFile copy = copies.open(name)) {
            Census values = copy.read(known).census();
            return values.covers(known) ? values : known;
        } catch (NoSuchFileException e) {
            return known;
        } catch (BadSegmentException e) {
            if (e.reason() == BadSegmentException.Reason.NEWER_VERSION) {
                throw new BadInputException("cannot read " + copies.path().resolve(name) + ", since " + e.getMessage());
            }
            LOG.warn(
                    "the copy {} cannot be read ({}). If the segment is gone too, its latest counts are lost",
                    copies.path().resolve(name),
                    e.getMessage());
            return known;
        }
    }

    /** With the names of {@code noted}, and its slow steps where they are newer. */
    static Census withSlowSteps(Census last, Census noted) {
        return last.plus(noted.blank())
                .map(each -> noted.workload(each.id())
                        .map(Workload::log)
                        .filter(log -> log.slowCount() > each.log().slowCount())
                        .map(each::with)
                        .orElse(each));
    }

    /** Writes what has changed, or has been removed. */
    void save(TrackedSegment segment, SegmentFile file, boolean hasChanged) throws IOException {
        if (hasChanged
                || !noted.containsKey(segment.name)
                || !Files.exists(directory.path().resolve(segment.name))) {
            try {
                write(segment.name + NOTE, noteFor(segment));
                write(segment.name, Optional.of(file::writeLastRead));
            } catch (IOException e) {
                noted.remove(segment.name);
                throw e;
            }
        }
    }

    /** For a segment that has ended and could not be saved, so that the next agent gives it the same names. */
    void note(TrackedSegment segment) throws IOException {
        write(segment.name + NOTE, noteFor(segment));
    }

    private Optional<AtomicFile.Content> noteFor(TrackedSegment segment) {
        Noted now = new Noted(
                segment.savedNames(),
                segment.values()
                        .orElse(Census.EMPTY)
                        .map(each -> Workload.of(each.id(), Map.of(), Steps.NONE)
                                .with(each.log().slowStepsOnly())));
        if (now.equals(noted.put(segment.name, now))
                && Files.exists(directory.path().resolve(segment.name + NOTE))) {
            return Optional.empty();
        }
        return Optional.of(out -> Json.write(
                new Note(now.names, Packed.of(now.slowSteps)), false, Channels.newWriter(out, StandardCharsets.UTF_8)));
    }

    private void write(String file, Optional<AtomicFile.Content> content) throws IOException {
        if (content.isPresent()) {
            folders.claimCopies();
            AtomicFile.replace(directory.path().resolve(file), directory.path().resolve(".new"), content.get());
        }
    }

    /** For when the store has everything of the other segments. A file that stays does no harm. */
    void keepOnly(Set<String> running) {
        noted.keySet().retainAll(running);
        try {
            for (String name : names()) {
                if (!running.contains(name)) {
                    Files.deleteIfExists(directory.path().resolve(name));
                    Files.deleteIfExists(directory.path().resolve(name + NOTE));
                }
            }
        } catch (IOException e) {
            LOG.debug("an old copy stays: {}", e.toString());
        }
    }
}
