package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.OptionalFiles;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Whether the segments' file system has enough space, and is in memory. */
final class SpaceCheck {
    private static final long MIB = 1 << 20;
    /** About what the smallest decode and the agent's state take. */
    private static final long MIN_BYTES = 64 << 10;
    /** The space that the probe reserves for rows. It stores other records only beyond that. */
    private static final long ROWS_BYTES = 40 * MIB;

    private SpaceCheck() {}

    static Finding examine(Path folder) {
        try {
            FileStore store = Files.getFileStore(OptionalFiles.nearestExisting(folder));
            return judge(store.type(), store.getTotalSpace(), store.getUsableSpace());
        } catch (IOException e) {
            return Finding.warning(
                    "The free space of " + folder + " is not known (" + BadInputException.reason(e) + ")",
                    "check it with \"df\"");
        }
    }

    static Finding judge(String fileSystem, long totalBytes, long freeBytes) {
        boolean inMemory = Set.of("tmpfs", "ramfs").contains(fileSystem);
        if (inMemory && totalBytes == 0) {
            return Finding.ok("The segments' " + fileSystem + " has no size limit");
        }
        String free = "The segments' " + fileSystem + " has "
                + (freeBytes < MIB ? (freeBytes >> 10) + " KiB" : freeBytes / MIB + " MiB") + " free";
        String remedy = "remove files there, or enlarge it (Docker: --shm-size)";
        if (freeBytes < MIN_BYTES) {
            return Finding.failure(free + ", so a new decode records nothing", remedy);
        }
        if (freeBytes < ROWS_BYTES) {
            return Finding.warning(
                    free + ", and under " + ROWS_BYTES / MIB + " MiB no step records or variants are kept", remedy);
        }
        return inMemory
                ? Finding.ok(free)
                : Finding.warning(
                        free + ", but is not in memory: a decode may wait while its segment is written to disk",
                        "choose a --dir and TTCENSUS_DIR on tmpfs, such as /dev/shm/ttcensus");
    }
}
