package io.ttcensus.ledger;

import io.ttcensus.census.Census;
import io.ttcensus.input.AtomicFile;
import io.ttcensus.input.BadInputException;
import io.ttcensus.json.CensusReader;
import io.ttcensus.json.CensusWriter;
import io.ttcensus.json.JsonIn;
import io.ttcensus.json.JsonOut;
import io.ttcensus.segment.BadSegmentException;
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

/** The books on disk. They belong to one boot, so they may live on tmpfs and are never synced. */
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
    Books load() {
        try {
            return exists() ? read() : Books.EMPTY;
        } catch (JsonIn.TooNew e) {
            throw new BadInputException("cannot read " + file + ", since " + e.getMessage());
        } catch (IOException e) {
            throw BadInputException.cannot("read " + file, e, "mend that, or choose another --state-dir");
        }
    }

    boolean exists() {
        return Files.exists(file);
    }

    void save(Books books) throws IOException {
        byte[] json = JsonOut.document(false, out -> {
            CensusWriter writer = new CensusWriter(out);
            out.put("formatVersion", VERSION).put("bootId", bootId);
            out.object("folded", () -> writer.write(books.folded(), _ -> CensusWriter.Extras.NONE));
            out.objects("open", books.open().entrySet(), segment -> {
                out.put("name", segment.getKey());
                writer.write(segment.getValue(), _ -> CensusWriter.Extras.NONE);
            });
            out.put("tombstones", books.tombstones()).put("refused", books.refused());
            out.object("skipped", () -> books.skipped().forEach((reason, count) -> out.put(reason.label(), count)));
            out.put("pruned", books.pruned());
            out.object("idleSinceNanos", () -> books.idleSinceNanos().forEach(out::put));
        });
        AtomicFile.replace(file, file.resolveSibling("state.json.new"), json);
    }

    private Books read() throws IOException {
        try (Reader text = new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8)) {
            JsonIn json = JsonIn.parse(text);
            json.requireVersion(VERSION);
            Books books = books(json);
            if (json.at("bootId").text().equals(bootId)) {
                return books;
            }
            // After a reboot counters start at zero, and what was counted before it still must not count again.
            List<String> counted = Stream.concat(books.tombstones().stream(), books.open().keySet().stream())
                    .toList();
            return new Books(Census.EMPTY, Map.of(), counted, Map.of(), Set.of(), Map.of(), 0);
        } catch (JsonIn.Malformed e) {
            Path aside = AtomicFile.setAside(file, file.resolveSibling("state.json.corrupt-"));
            LOG.warn(
                    "the saved state is corrupt ({}): it is kept as {}, and ended workloads start from zero",
                    e.getMessage(),
                    aside);
            return Books.EMPTY;
        }
    }

    private static Books books(JsonIn json) {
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
        return new Books(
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
