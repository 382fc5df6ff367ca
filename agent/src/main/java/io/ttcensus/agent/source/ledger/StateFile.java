package io.ttcensus.agent.source.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import io.ttcensus.agent.io.AtomicFile;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.report.WorkloadJson;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.census.model.Census;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ledger's state on disk. It belongs to one boot, so it may live on tmpfs and is never synced. */
final class StateFile {
    private static final Logger LOG = LoggerFactory.getLogger(StateFile.class);

    private final Path file;
    private final String bootId;

    record Version(@JsonValue long number) {
        private static final int LATEST = 1;
        static final Version NOW = new Version(LATEST);

        Version {
            BadJsonException.requireVersion(number, LATEST);
        }
    }

    /** {@code stateId} ties the journal to it. */
    record Saved(
            Version formatVersion,
            String bootId,
            Optional<String> stateId,
            Whole folded,
            List<Shrunk> shrunk,
            long forgotten,
            List<Open> open,
            List<String> tombstones,
            Set<String> refused,
            Map<String, Long> skipped,
            long pruned,
            Map<String, Long> idleSinceNanos) {}

    /** These are read separately, one by one, since there may be more than the heap holds. */
    record Whole(
            @JsonProperty(access = JsonProperty.Access.READ_ONLY)
            Optional<List<WorkloadJson>> workloads) {}

    record Shrunk(
            String name,
            long idleSinceNanos,
            @JsonProperty(required = true) List<WorkloadJson> workloads) {}

    record Open(String name, @JsonProperty(required = true) List<WorkloadJson> workloads) {}

    record Loaded(LedgerState state, String stateId, boolean isOfThisBoot) {}

    StateFile(Path directory, String bootId) {
        this.file = directory.resolve("state.json");
        this.bootId = bootId;
    }

    /** A corrupt file is set aside and never deleted. One from a later release stops the agent. */
    Loaded load(Capacity capacity) {
        try {
            return readOrSetAside(capacity);
        } catch (IOException e) {
            throw BadInputException.cannot("read " + file, e, "fix that, or choose another --state-dir");
        }
    }

    boolean exists() {
        return Files.exists(file);
    }

    /** Returns the file's size. The ops of a running process's steps are left to its segment. */
    long save(LedgerState state, String stateId) throws IOException {
        EndedTotals endedTotals = state.retention.endedTotals();
        Saved saved = new Saved(
                Version.NOW,
                bootId,
                Optional.of(stateId),
                new Whole(Optional.of(WorkloadJson.of(endedTotals.whole()))),
                endedTotals.shrunk().stream()
                        .map(each -> new Shrunk(each.name(), each.idleSinceNanos(), WorkloadJson.of(each.totals())))
                        .toList(),
                endedTotals.forgotten(),
                state.open.entrySet().stream()
                        .map(segment -> new Open(
                                segment.getKey(),
                                WorkloadJson.of(segment.getValue()
                                        .map(each -> each.with(each.log().withOpsOf(_ -> false))))))
                        .toList(),
                List.copyOf(state.tombstones),
                state.refused,
                state.skipped.entrySet().stream()
                        .collect(Collectors.toMap(reason -> reason.getKey().label(), Map.Entry::getValue)),
                state.pruned,
                endedTotals.idleSinceNanos());
        write(saved, file, file.resolveSibling("state.json.new"));
        return Files.size(file);
    }

    static void write(Object document, Path target, Path temporary) throws IOException {
        AtomicFile.replace(
                target, temporary, out -> Json.write(document, false, Channels.newWriter(out, StandardCharsets.UTF_8)));
    }

    static Reader open(Path file) throws IOException {
        return new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8);
    }

    private Loaded readOrSetAside(Capacity capacity) throws IOException {
        try {
            if (exists()) {
                return read(capacity);
            }
        } catch (BadJsonException e) {
            if (e.isTooNew()) {
                throw new BadInputException("cannot read " + file + ", since " + e.getMessage());
            }
            Path aside = AtomicFile.setAside(file, file.resolveSibling("state.json.corrupt-"));
            LOG.warn(
                    "the saved state is corrupt ({}): it is kept as {}, and ended workloads start from zero",
                    e.getMessage(),
                    aside);
        }
        return new Loaded(new LedgerState(EndedTotals.EMPTY, capacity), "", true);
    }

    private Loaded read(Capacity capacity) throws IOException {
        Saved saved;
        try (Reader text = open(file)) {
            saved = Json.read(text, Saved.class);
        }
        String stateId = saved.stateId.orElse("");
        if (!saved.bootId.equals(bootId)) {
            // After a reboot counters start at zero, and what was counted before it still must not count again.
            LedgerState state = new LedgerState(EndedTotals.EMPTY, capacity);
            state.tombstones.addAll(saved.tombstones);
            saved.open.forEach(segment -> state.end(segment.name));
            return new Loaded(state, stateId, false);
        }
        Map<String, Census> open = new LinkedHashMap<>();
        saved.open.forEach(segment -> open.put(segment.name, censusOf(segment.workloads)));
        LedgerState state = new LedgerState(readEndedTotals(saved, open.values(), capacity), capacity);
        state.open.putAll(open);
        state.tombstones.addAll(saved.tombstones);
        state.refused.addAll(saved.refused);
        state.pruned = saved.pruned;
        for (BadSegmentException.Reason reason : BadSegmentException.Reason.values()) {
            state.skipped.put(reason, saved.skipped.getOrDefault(reason.label(), 0L));
        }
        return new Loaded(state, stateId, true);
    }

    private EndedTotals readEndedTotals(Saved saved, Collection<Census> running, Capacity capacity) throws IOException {
        List<EndedTotals.Shrunk> shrunk = saved.shrunk.stream()
                .map(each -> new EndedTotals.Shrunk(each.name, censusOf(each.workloads), each.idleSinceNanos))
                .toList();
        Retention retention = new Retention(new EndedTotals(Census.EMPTY, Map.of(), shrunk, saved.forgotten), capacity);
        try (Reader text = open(file)) {
            Json.readEach(text, "/folded/workloads", WorkloadJson.class, workload -> {
                retention.add(censusOf(List.of(workload)));
                Optional.ofNullable(saved.idleSinceNanos.get(workload.name()))
                        .ifPresent(nanos -> retention.ended(workload.name(), nanos));
                retention.trim(running);
            });
        }
        return retention.endedTotals();
    }

    static Census censusOf(List<WorkloadJson> workloads) {
        return WorkloadJson.toCensus(workloads, _ -> {
            throw new BadJsonException("its sums do not agree");
        });
    }
}
