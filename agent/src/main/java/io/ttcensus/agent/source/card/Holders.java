package io.ttcensus.agent.source.card;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Who has a card open.
 *
 * @param commands by pid; empty text where the process's name cannot be read
 */
public record Holders(int handles, SortedMap<Long, String> commands) {
    private static final int MOST_NAMED = 64;

    /** Nothing if the driver does not say, as before 2.5.0. */
    static Optional<Holders> read(Path proc, int card) {
        String pids;
        try (InputStream in = new FileInputStream(
                proc.resolve("driver/tenstorrent/" + card + "/pids").toFile())) {
            pids = new String(in.readAllBytes(), StandardCharsets.US_ASCII).strip();
        } catch (IOException e) {
            return Optional.empty();
        }
        String[] lines = pids.isEmpty() ? new String[0] : pids.split("\n", -1);
        SortedMap<Long, String> commands = new TreeMap<>();
        for (String line : lines) {
            // Every process outside this PID namespace shows as 0.
            long pid = Attribute.parse(line).orElse(0);
            if (pid != 0 && commands.size() < MOST_NAMED) {
                commands.computeIfAbsent(
                        pid, _ -> Attribute.text(proc.resolve(pid + "/comm")).orElse(""));
            }
        }
        return Optional.of(new Holders(lines.length, commands));
    }
}
