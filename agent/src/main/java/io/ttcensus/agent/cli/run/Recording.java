package io.ttcensus.agent.cli.run;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TemporaryFolder;
import io.ttcensus.bindings.posix.NativeEnvironment;
import io.ttcensus.bindings.posix.OpenFile;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Census;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * The segments of one run. Each probe that the run starts links its segment into a hidden folder, so an agent can serve
 * and remove the original as usual, and no other process's counts get in.
 */
public final class Recording implements AutoCloseable {
    private static final String PREFIX = ".run-";
    private static final Duration MIN_ABANDONED_AGE = Duration.ofMinutes(1);

    private final Path segments;
    private final SegmentDirectory links;
    private final OpenFile lock;
    private int ownWriters;

    /** What the run recorded, and any warnings about it. */
    public record Result(Census census, List<String> warnings) {}

    public Recording(Path segments) {
        this.segments = segments.toAbsolutePath();
        links = new SegmentDirectory(this.segments.resolve(PREFIX + UUID.randomUUID()));
        try {
            new SegmentDirectory(segments).create();
            removeAbandoned();
            links.create();
            lock = new OpenFile(links.path());
            lock.tryLock();
        } catch (IOException e) {
            throw BadInputException.cannot(
                    "use " + segments + " for segments", e, "set TTCENSUS_DIR to a folder that you can write to");
        }
    }

    /** Makes a program's probes report here, and to any run that this one is itself part of. */
    public void join(Map<String, String> environment) {
        environment.put("TTCENSUS_DIR", segments.toString());
        environment.merge(
                "TTCENSUS_RUNS", links.path().toString(), (outer, own) -> outer.isEmpty() ? own : outer + "\n" + own);
    }

    /** Makes this process's own probe report here too. It must not have been used yet. */
    public void joinSelf(Map<String, String> ownEnvironment) {
        Map<String, String> joined = new HashMap<>(ownEnvironment);
        join(joined);
        joined.entrySet().removeAll(ownEnvironment.entrySet());
        joined.forEach(NativeEnvironment::set);
        ownWriters = 1;
    }

    public Result read() {
        int writers = 0;
        List<SegmentContents> contents = new ArrayList<>();
        Set<String> warnings = new LinkedHashSet<>();
        try {
            for (String name : links.list()) {
                try (SegmentFile segment = links.open(name)) {
                    if (segment.isWriterAlive() && ++writers > ownWriters) {
                        warnings.add("a process of the run is still running, so only its counts so far are included");
                    }
                    contents.add(segment.read());
                } catch (BadSegmentException e) {
                    warnings.add(
                            "a process of the run is left out, since its segment cannot be read: " + e.getMessage());
                }
            }
        } catch (IOException e) {
            warnings.add("the run's segments are gone (" + BadInputException.reason(e) + ")");
        }
        return new Result(SegmentContents.sum(contents), List.copyOf(warnings));
    }

    /** Removes the folders of runs that were killed before they could clean up. */
    private void removeAbandoned() throws IOException {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(segments, PREFIX + "*")) {
            for (Path folder : folders) {
                if (isAbandoned(folder)) {
                    new TemporaryFolder(folder).close();
                }
            }
        }
    }

    private static boolean isAbandoned(Path folder) {
        try {
            boolean ours = Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                    && Files.getOwner(folder).equals(Files.getOwner(Path.of("/proc/self")));
            if (!ours
                    || Files.getLastModifiedTime(folder)
                            .toInstant()
                            .isAfter(Instant.now().minus(MIN_ABANDONED_AGE))) {
                return false;
            }
            try (OpenFile other = new OpenFile(folder)) {
                return other.tryLock();
            }
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void close() {
        new TemporaryFolder(links.path()).close();
        lock.close();
    }
}
