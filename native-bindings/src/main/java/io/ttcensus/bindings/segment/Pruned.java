package io.ttcensus.bindings.segment;

import io.ttcensus.bindings.posix.OpenFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A tally beside the segments, in which one user's probes list the unsaved segments that they have pruned.
 *
 * @param length how many it lists
 */
public record Pruned(Path file, long length) {
    /** The same names as in the probe's {@code layout.h}. */
    static final Pattern NAME = Pattern.compile("\\.pruned-(segments|timelines)-[0-9a-f]{32}");

    private static final int ID_CHARACTERS = 32;

    /** Anyone can make a tally of any length, so only this many ids are read at once. The rest count as lost. */
    private static final int MAX_READ = 1 << 14;

    static Pruned at(Path file) {
        return new Pruned(file, Math.min(Integer.MAX_VALUE, file.toFile().length() / ID_CHARACTERS));
    }

    public String name() {
        return String.valueOf(file.getFileName());
    }

    /** Whether its segments lost only their timelines. */
    public boolean isOfTimelines() {
        return name().contains("timelines");
    }

    /** How many it lists after the first {@code skipped}, without those that {@code wasRead} knows by their file's name. */
    public long countAfter(long skipped, Predicate<String> wasRead) {
        long count = Math.max(0, length - skipped);
        if (count == 0 || !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            return 0;
        }
        byte[] ids = new byte[ID_CHARACTERS * (int) Math.min(count, MAX_READ)];
        try (OpenFile open = new OpenFile(file)) {
            if (Files.isRegularFile(open.path())) {
                try (RandomAccessFile in = new RandomAccessFile(open.path().toFile(), "r")) {
                    in.seek(skipped * ID_CHARACTERS);
                    in.readFully(ids);
                }
            }
        } catch (IOException e) {
            return count;
        }
        for (int at = 0; at < ids.length; at += ID_CHARACTERS) {
            count -= wasRead.test(new String(ids, at, ID_CHARACTERS, StandardCharsets.US_ASCII) + ".seg") ? 1 : 0;
        }
        return count;
    }
}
