package io.ttcensus.agent.source.card;

import io.ttcensus.agent.io.OptionalFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The processes that have a card open.
 *
 * @param commands by pid; empty text where the process's name cannot be read
 */
public record Holders(int handles, SortedMap<Long, String> commands) {
    private static final int MAX_NAMED = 64;

    /** Empty if the driver does not list them, as before 2.5.0. */
    static Optional<Holders> read(Path proc, int card) {
        return OptionalFiles.text(proc.resolve("driver/tenstorrent/" + card + "/pids"))
                .map(pids -> of(pids.lines().toList(), proc));
    }

    private static Holders of(List<String> lines, Path proc) {
        SortedMap<Long, String> commands = new TreeMap<>();
        for (String line : lines) {
            // Every process outside this PID namespace shows as 0.
            long pid = Attribute.parse(line).orElse(0);
            if (pid != 0 && commands.size() < MAX_NAMED) {
                commands.computeIfAbsent(
                        pid, _ -> Attribute.text(proc.resolve(pid + "/comm")).orElse(""));
            }
        }
        return new Holders(lines.size(), commands);
    }
}
