package io.ttcensus.agent.source.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import io.ttcensus.agent.io.AtomicFile;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.report.Period;
import io.ttcensus.agent.report.WorkloadJson;
import io.ttcensus.agent.source.history.Piece;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Imports a state of version 1: {@code state.json}, the {@code journal} that is replayed over it, and the {@code copies} of
 * running segments. Everything in it becomes history, and what is of this boot also goes on being shown.
 */
final class EarlierState {
    private static final Logger LOG = LoggerFactory.getLogger(EarlierState.class);
    private static final Pattern JOURNAL_FILE = Pattern.compile("\\d{9}\\.json");

    private final Path file;
    private final LedgerState state;
    private final Map<String, Census> open = new LinkedHashMap<>();
    private Instant written = Instant.EPOCH;
    private boolean isOfThisBoot;

    record Version(@JsonValue long number) {
        Version {
            BadJsonException.requireVersion(number, 1);
        }
    }

    /** {@code stateId} ties the journal to it. The ended workloads are read separately, since they may not fit the heap at once. */
    record Saved(
            Version formatVersion,
            String bootId,
            Optional<String> stateId,
            List<Shrunk> shrunk,
            long forgotten,
            List<Segment> open,
            List<String> tombstones,
            Set<String> refused,
            Map<String, Long> skipped,
            long pruned,
            Map<String, Long> idleSinceNanos) {}

    record Shrunk(
            long idleSinceNanos,
            @JsonProperty(required = true) List<WorkloadJson> workloads) {}

    /** In the journal, one that has not ended has only its names and its slow steps. */
    record Segment(
            String name,
            long pruned,
            Optional<Boolean> ended,
            @JsonProperty(required = true) List<WorkloadJson> workloads) {}

    /** One file of the journal. {@code atNanos} is on the monotonic clock. */
    record Poll(Version formatVersion, String stateId, Optional<Long> atNanos, List<Segment> segments) {}

    private EarlierState(Path folder, LedgerState state) {
        file = folder.resolve("state.json");
        this.state = state;
    }

    /** Returns whether the folder has files to {@link #remove} once the store is saved. One from a later release stops the agent. */
    static boolean importFrom(Path folder, LedgerState state) throws IOException {
        EarlierState earlier = new EarlierState(folder, state);
        if (!Files.exists(earlier.file)) {
            return false;
        }
        try {
            earlier.read();
        } catch (BadJsonException e) {
            setAside(earlier.file, e);
        }
        return Files.exists(earlier.file);
    }

    /** The state file goes last, since it tells that there is anything to remove. Other files are left alone. */
    static void remove(Path folder) throws IOException {
        for (Path each : Stream.concat(
                        journalOf(folder).stream(),
                        OptionalFiles.list(folder.resolve("copies")).stream()
                                .filter(copy ->
                                        SegmentFile.isName(copy.getFileName().toString())))
                .toList()) {
            Files.delete(each);
        }
        Files.delete(folder.resolve("state.json"));
        Stream.of("journal", "copies")
                .forEach(name -> folder.resolve(name).toFile().delete());
    }

    private static List<Path> journalOf(Path folder) {
        return OptionalFiles.list(folder.resolve("journal")).stream()
                .filter(part ->
                        JOURNAL_FILE.matcher(part.getFileName().toString()).matches())
                .toList();
    }

    private void read() throws IOException {
        Saved saved;
        try (Reader text = open(file)) {
            saved = Json.read(text, Saved.class);
        }
        // A corrupt file must be found before any of it is taken.
        List<Census> shrunk =
                saved.shrunk.stream().map(each -> censusOf(each.workloads)).toList();
        saved.open.forEach(segment -> open.put(segment.name, censusOf(segment.workloads)));
        readEnded(_ -> {});
        written = Files.getLastModifiedTime(file).toInstant();
        if (!state.files.noteImport(saved.stateId.orElse(saved.bootId) + " " + Files.size(file))) {
            return;
        }
        LOG.info("importing the state of an earlier release from {}", file.getParent());
        isOfThisBoot = saved.bootId.equals(state.time.bootId());
        saved.tombstones.forEach(state.files::end);
        if (isOfThisBoot) {
            state.files.add(saved.refused, saved.skipped, new Shortfall(saved.pruned, 0, 0));
            state.view.addForgotten(saved.forgotten);
        }
        for (int i = 0; i < shrunk.size(); i++) {
            long nanos = saved.shrunk.get(i).idleSinceNanos;
            shrunk.get(i).workloads().forEach(totals -> add(totals, Optional.of(nanos), true));
        }
        readEnded(workload -> add(workload, Optional.ofNullable(saved.idleSinceNanos.get(workload.name())), false));
        for (Path part : journalOf(file.resolveSibling("."))) {
            replay(part, saved.stateId.orElse(""));
        }
        open.forEach((name, last) -> track(name, saved.bootId, last));
    }

    private void readEnded(Consumer<Workload> reader) throws IOException {
        try (Reader text = open(file)) {
            Json.readEach(
                    text,
                    "/folded/workloads",
                    WorkloadJson.class,
                    workload -> censusOf(List.of(workload)).workloads().forEach(reader));
        }
    }

    private void replay(Path part, String stateId) throws IOException {
        try (Reader text = open(part)) {
            Poll poll = Json.read(text, Poll.class);
            // A crash can leave the journal of an older state behind.
            for (Segment segment : poll.stateId.equals(stateId) ? poll.segments : List.<Segment>of()) {
                Census values = censusOf(segment.workloads);
                if (isOfThisBoot && !open.containsKey(segment.name)) {
                    state.files.count(new Shortfall(segment.pruned, 0, 0));
                }
                if (segment.ended.orElse(false)) {
                    open.remove(segment.name);
                    state.files.end(segment.name);
                    values.workloads()
                            .forEach(each -> add(each, poll.atNanos.or(() -> Optional.of(state.time.nanos())), false));
                } else {
                    open.put(segment.name, Copies.withSlowSteps(open.getOrDefault(segment.name, Census.EMPTY), values));
                }
            }
        } catch (BadJsonException e) {
            setAside(part, e);
        }
    }

    private void add(Workload counts, Optional<Long> endedNanos, boolean isShrunk) {
        Workload named = counts.with(state.names.choose(counts.id()));
        Instant now = state.time.wall().instant();
        Instant ended = endedNanos
                .filter(_ -> isOfThisBoot)
                .map(nanos -> now.minusNanos(Math.max(0, state.time.nanos() - nanos)))
                .orElse(written);
        Instant started = named.settings().started();
        Piece.Held entry = Piece.Held.of(
                named, Optional.empty(), new Period(started.equals(Instant.EPOCH) ? ended : started, ended), false);
        if (!named.isBlank()) {
            state.store.add(entry);
        }
        if (isOfThisBoot && isShrunk) {
            state.view.addTotals(named, Math.max(0, endedNanos.orElseThrow()));
        } else if (isOfThisBoot) {
            state.view.add(named, entry.packed());
            endedNanos.ifPresent(nanos -> state.view.end(named.name(), nanos));
            if (state.isViewTooLarge()) {
                // What the running processes use is not known yet, so none of their rows is merged.
                state.view.trim(Long.MIN_VALUE, _ -> Optional.empty());
            }
        }
    }

    private void track(String name, String bootId, Census last) {
        if (state.known(name).isEmpty() && !state.files.hasEnded(name)) {
            Census values = Copies.latest(new SegmentDirectory(file.resolveSibling("copies")), name, last);
            Instant started = values.workloads().stream()
                    .map(each -> each.settings().started())
                    .filter(time -> !time.equals(Instant.EPOCH))
                    .findFirst()
                    .orElse(written);
            TrackedSegment segment = state.add(new TrackedSegment(name, bootId, started, 0));
            state.enter(segment, values, true);
            segment.ranUntil(written, state.time.wall().instant());
            state.checkpoint(segment);
        }
    }

    private static void setAside(Path corrupt, BadJsonException cause) throws IOException {
        if (cause.isTooNew()) {
            throw new BadInputException("cannot read " + corrupt + ", since " + cause.getMessage());
        }
        LOG.warn(
                "the saved state is corrupt ({}): it is kept as {}, and the processes that ended in it are not counted",
                cause.getMessage(),
                AtomicFile.setAside(corrupt, Path.of(corrupt + ".corrupt-")));
    }

    private static Reader open(Path file) throws IOException {
        return new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8);
    }

    private static Census censusOf(List<WorkloadJson> workloads) {
        return WorkloadJson.toCensus(workloads, _ -> {
            throw new BadJsonException("its sums do not agree");
        });
    }
}
