package io.ttcensus.bindings.segment;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** How far this process's monotonic clock is ahead of the host's. */
final class TimeNamespace {
    static final long OFFSET_NANOS = readOffset();

    private TimeNamespace() {}

    private static long readOffset() {
        try {
            // The first line is "monotonic SECONDS NANOSECONDS".
            String[] words =
                    Files.readString(Path.of("/proc/self/timens_offsets")).split("\\s+", -1);
            return Long.parseLong(words[1]) * 1_000_000_000 + Long.parseLong(words[2]);
        } catch (IOException e) {
            // The kernel has no time namespaces.
            return 0;
        }
    }
}
