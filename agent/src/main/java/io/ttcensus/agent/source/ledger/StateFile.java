package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.AtomicFile;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.JsonIn;
import io.ttcensus.agent.io.JsonOut;
import io.ttcensus.agent.report.CensusReader;
import io.ttcensus.agent.report.CensusWriter;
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

    StateFile(Path directory, String bootId) {
        this.file = directory.resolve("state.json");
        this.bootId = bootId;
    }

    /** A corrupt file is set aside and never deleted. One from a later release stops the agent. */
    LedgerState load() {
        try {
            return exists() ? read() : LedgerState.EMPTY;
        } catch (JsonIn.TooNew e) {
            throw new BadInputException("cannot read " + file + ", since " + e.getMessage());
        } catch (IOException e) {
            throw BadInputException.cannot("read " + file, e, "mend that, or choose another --state-dir");
        }
    }

    boolean exists() {
        return Files.exists(file);
    }

    void save(LedgerState state) throws IOException {
        byte[] json = JsonOut.document(false, out -> {
            CensusWriter writer = new CensusWriter(out);
            out.put("formatVersion", VERSION).put("bootId", bootId);
            out.object("folded", () -> writer.write(state.folded(), _ -> CensusWriter.Extras.NONE));
            out.objects("open", state.open().entrySet(), segment -> {
                out.put("name", segment.getKey());
                writer.write(segment.getValue(), _ -> CensusWriter.Extras.NONE);
            });
            out.put("tombstones", state.tombstones()).put("refused", state.refused());
            out.object("skipped", () -> state.skipped().forEach((reason, count) -> out.put(reason.label(), count)));
            out.put("pruned", state.pruned());
            out.object("idleSinceNanos", () -> state.idleSinceNanos().forEach(out::put));
        });
        AtomicFile.replace(file, file.resolveSibling("state.json.new"), json);
    }

    private LedgerState read() throws IOException {
        try (Reader text = new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8)) {
            JsonIn json = JsonIn.parse(text);
            json.requireVersion(VERSION);
            LedgerState state = state(json);
            if (json.at("bootId").text().equals(bootId)) {
                return state;
            }
            // After a reboot counters start at zero, and what was counted before it still must not count again.
            List<String> counted = Stream.concat(state.tombstones().stream(), state.open().keySet().stream())
                    .toList();
            return new LedgerState(Census.EMPTY, Map.of(), counted, Map.of(), Set.of(), Map.of(), 0);
        } catch (JsonIn.Malformed e) {
            Path aside = AtomicFile.setAside(file, file.resolveSibling("state.json.corrupt-"));
            LOG.warn(
                    "the saved state is corrupt ({}): it is kept as {}, and ended workloads start from zero",
                    e.getMessage(),
                    aside);
            return LedgerState.EMPTY;
        }
    }

    private static LedgerState state(JsonIn json) {
        CensusReader reader = new CensusReader(warning -> {
            throw new JsonIn.Malformed("its sums do not agree");
        });
        Map<String, Census> open = new LinkedHashMap<>();
        json.at("open").items().forEach(segment -> open.put(segment.at("name").text(), reader.census(segment)));
        Map<BadSegmentException.Reason, Long> skipped = new EnumMap<>(BadSegmentException.Reason.class);
        for (BadSegmentException.Reason reason : BadSegmentException.Reason.values()) {
            skipped.put(reason, json.at("skipped").at(reason.label()).countOrZero());
        }
        JsonIn idle = json.at("idleSinceNanos");
        return new LedgerState(
                reader.census(json.at("folded")),
                open,
                json.at("tombstones").texts(),
                idle.fieldNames().stream()
                        .collect(Collectors.toMap(
                                name -> name, name -> idle.at(name).count())),
                Set.copyOf(json.at("refused").texts()),
                skipped,
                json.at("pruned").count());
    }
}
