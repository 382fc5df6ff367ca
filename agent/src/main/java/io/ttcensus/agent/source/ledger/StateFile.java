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
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ledger's state on disk. It belongs to one boot, so it may live on tmpfs and is never synced. */
final class StateFile {
    private static final int VERSION = 1;
    private static final Logger LOG = LoggerFactory.getLogger(StateFile.class);

    private final Path file;
    private final String bootId;

    record Version(@JsonValue long number) {
        Version {
            BadJsonException.requireVersion(number, VERSION);
        }
    }

    record Saved(
            Version formatVersion,
            String bootId,
            Folded folded,
            List<Open> open,
            List<String> tombstones,
            Set<String> refused,
            Map<String, Long> skipped,
            long pruned,
            Map<String, Long> idleSinceNanos) {}

    record Folded(@JsonProperty(required = true) List<WorkloadJson> workloads) {}

    record Open(String name, @JsonProperty(required = true) List<WorkloadJson> workloads) {}

    StateFile(Path directory, String bootId) {
        this.file = directory.resolve("state.json");
        this.bootId = bootId;
    }

    /** A corrupt file is set aside and never deleted. One from a later release stops the agent. */
    LedgerState load() {
        try {
            return exists() ? read() : LedgerState.EMPTY;
        } catch (BadJsonException e) {
            throw new BadInputException("cannot read " + file + ", since " + e.getMessage());
        } catch (IOException e) {
            throw BadInputException.cannot("read " + file, e, "mend that, or choose another --state-dir");
        }
    }

    boolean exists() {
        return Files.exists(file);
    }

    void save(LedgerState state) throws IOException {
        Saved saved = new Saved(
                new Version(VERSION),
                bootId,
                new Folded(WorkloadJson.of(state.folded())),
                state.open().entrySet().stream()
                        .map(segment -> new Open(segment.getKey(), WorkloadJson.of(segment.getValue())))
                        .toList(),
                state.tombstones(),
                state.refused(),
                state.skipped().entrySet().stream()
                        .collect(Collectors.toMap(reason -> reason.getKey().label(), Map.Entry::getValue)),
                state.pruned(),
                state.idleSinceNanos());
        AtomicFile.replace(
                file,
                file.resolveSibling("state.json.new"),
                Json.write(saved, false).getBytes(StandardCharsets.UTF_8));
    }

    private LedgerState read() throws IOException {
        try (Reader text = new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8)) {
            Saved saved = Json.read(text, Saved.class);
            LedgerState state = stateOf(saved);
            if (saved.bootId.equals(bootId)) {
                return state;
            }
            // After a reboot counters start at zero, and what was counted before it still must not count again.
            List<String> counted = Stream.concat(state.tombstones().stream(), state.open().keySet().stream())
                    .toList();
            return new LedgerState(Census.EMPTY, Map.of(), counted, Map.of(), Set.of(), Map.of(), 0);
        } catch (BadJsonException e) {
            if (e.isTooNew()) {
                throw e;
            }
            Path aside = AtomicFile.setAside(file, file.resolveSibling("state.json.corrupt-"));
            LOG.warn(
                    "the saved state is corrupt ({}): it is kept as {}, and ended workloads start from zero",
                    e.getMessage(),
                    aside);
            return LedgerState.EMPTY;
        }
    }

    private static LedgerState stateOf(Saved saved) {
        Map<String, Census> open = new LinkedHashMap<>();
        saved.open.forEach(segment -> open.put(segment.name, censusOf(segment.workloads)));
        Map<BadSegmentException.Reason, Long> skipped = new EnumMap<>(BadSegmentException.Reason.class);
        for (BadSegmentException.Reason reason : BadSegmentException.Reason.values()) {
            skipped.put(reason, saved.skipped.getOrDefault(reason.label(), 0L));
        }
        return new LedgerState(
                censusOf(saved.folded.workloads),
                open,
                saved.tombstones,
                saved.idleSinceNanos,
                saved.refused,
                skipped,
                saved.pruned);
    }

    private static Census censusOf(List<WorkloadJson> workloads) {
        return WorkloadJson.toCensus(workloads, _ -> {
            throw new BadJsonException("its sums do not agree");
        });
    }
}
