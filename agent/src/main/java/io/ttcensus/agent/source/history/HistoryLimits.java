package io.ttcensus.agent.source.history;

import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalLong;

/**
 * How much history is kept.
 *
 * @param age after an entry's end; zero is no limit
 * @param bytes by default 1 GB, or a tenth of the file system if that is less
 */
public record HistoryLimits(Duration age, OptionalLong bytes) {
    public static final HistoryLimits DEFAULT = new HistoryLimits(Duration.ofDays(30), OptionalLong.empty());
    private static final long DEFAULT_BYTES = 1_000_000_000;

    long bytesIn(Path folder) {
        // A file system without a limit reports no size.
        long total = folder.toFile().getTotalSpace();
        return bytes.orElse(total == 0 ? DEFAULT_BYTES : Math.min(DEFAULT_BYTES, total / 10));
    }
}
