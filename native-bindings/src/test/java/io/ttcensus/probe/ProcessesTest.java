package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessesTest extends EachBuild {
    @Test
    void threadsOnOneKeyLoseNothing() {
        run("key 0 f g 1\nthreads 8 50000 1e-6\nthreads 8 50000 0\n");

        assertThat(rows()).containsExactly("f/g/1 800000");
        assertThat(workload().durations().get("f").total()).isEqualTo(800_000);
    }

    @Test
    void shortThreadsReuseOneThreadsRecords(@TempDir Path single) throws Exception {
        run("key 0 f g 1\none-by-one 2000 1e-6\n");
        script.run(single, "key 0 f g 1\none-by-one 1 1e-6\n");

        assertThat(rows()).containsExactly("f/g/1 2000");
        assertThat(usedBytes(segments)).isEqualTo(usedBytes(single));
    }

    private static long usedBytes(Path folder) throws Exception {
        SegmentDirectory directory = new SegmentDirectory(folder);
        try (SegmentFile segment = directory.open(directory.list().iterator().next())) {
            return segment.outline().recordBytes();
        }
    }

    @Test
    void aForkedChildKeepsKeysAndCountsInItsOwnSegment() throws Exception {
        run("""
                key 0 f g 1
                record 1 1
                begin 0
                fork 5
                rearm 0
                end 0
                record 1 10
                recovered 1 1 1
                step 1
                end 0
                record 1 100
                """);

        assertThat(names()).hasSize(2);
        assertThat(rows()).containsExactly("f/g/1 112");
        assertThat(workload().total().rearms()).isEqualTo(1);
    }

    @Test
    void aSegmentIsAliveExactlyUntilItsProgramIsReplaced() throws Exception {
        try (Command.Running running = script.start(segments)) {
            Script.tell(running, "key 3 f g 1\nbegin 0\n");
            try (SegmentFile segment =
                    new SegmentDirectory(segments).open(names().iterator().next())) {
                assertThat(segment.isWriterAlive()).isTrue();
                assertThat(segment.read().open()).singleElement().satisfies(open -> {
                    assertThat(open.deviceKey()).isEqualTo(DeviceKey.unbatched(new Key("f", "g", 1), 3));
                    assertThat(System.nanoTime() - open.startNanos()).isBetween(0L, 100_000_000_000L);
                });
                Script.tell(running, "end 0\n");
                assertThat(segment.read().open()).isEmpty();

                running.send("exec cat\n");
                await().until(() -> !segment.isWriterAlive());
                assertThat(running.process().isAlive()).isTrue();
            }
        }
    }

    @Test
    void theFolderIsMadeForEveryoneAndTheSegmentIsReadOnly() throws Exception {
        Path folder = segments.resolve("not/yet");
        Command.of("bash", "-c", "umask 077; echo step 1 | setarch -R \"$0\"", script.program())
                .env("TTCENSUS_DIR", folder)
                .run()
                .succeeded();

        Path segment =
                folder.resolve(new SegmentDirectory(folder).list().iterator().next());
        assertThat((int) Files.getAttribute(folder, "unix:mode") & 07777).isEqualTo(01777);
        assertThat((int) Files.getAttribute(segment, "unix:mode") & 07777).isEqualTo(0444);
        assertThat(SegmentFolders.read(folder)
                        .workload(script.program().getFileName().toString()))
                .isPresent();
    }

    @Test
    void aProbeThatCannotWorkSaysSoOnceAndTheProgramGoesOn() throws Exception {
        Path file = Files.createFile(segments.resolve("file"));
        Command.Result result = script.run(file, "key 0 f g 1\nrecord 1 2\nbegin 0\nend 0\nstep 1\nsubmit rd 1\n");

        assertThat(result.err()).hasLineCount(1).contains("not recording", "Not a directory", "TTCENSUS_DIR");
        assertThat(result.out().lines()).containsExactly("-1", "submit 1", "rearm", "submit 1", "0");
    }

    @Test
    void aLimitOnFileSizeDoesNotKillTheProgram() {
        Command.Result result = Command.of(
                        "bash", "-c", "ulimit -f 64; echo step 1 | setarch -R \"$0\"", script.program())
                .env("TTCENSUS_DIR", segments)
                .run()
                .succeeded();

        assertThat(result.err()).contains("File too large");
        assertThat(segments).isEmptyDirectory();
    }

    @Test
    void aDisabledProbeLeavesNothing() {
        assertThat(run("key 0 f g 1\nrecord 1 1\nworkload x NULL\nstep 1\nlost unjoined 1\n", "TTCENSUS_DISABLE=1"))
                .containsExactly("-1", "0");
        assertThat(segments).isEmptyDirectory();
    }

    @Test
    void aWrongLimitIsNamedAndTheDefaultUsed() {
        assertThat(script.run(segments, "key 0 f g 1\nrecord 1 1\n", "TTCENSUS_MAX_KEYS=lots")
                        .err())
                .isEqualTo("ttcensus: TTCENSUS_MAX_KEYS is not a whole number from 1 to 65536, so 5000 is used\n");
        assertThat(rows()).containsExactly("f/g/1 1");
    }

    private Set<String> names() throws IOException {
        return new SegmentDirectory(segments).list();
    }
}
