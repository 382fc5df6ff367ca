package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunningOutOfSpaceTest {
    @TempDir
    Path folder;

    @Test
    void aFullShareDropsAndCountsWhileKnownRowsAndStepsGoOn() throws Exception {
        Command.Result result = Script.PLAIN.run(folder, "widths 1 4000 32 1 0\nkey 0 f g 1\nrecord 1e-6 1\nstep 1\n");

        assertThat(result.err()).hasLineCount(1).contains("fill its quota of the segment");
        assertNothingUncounted(folder, 32 * 4000 + 1);
    }

    @Test
    void aFullFilesystemDropsAndCountsInsteadOfKillingTheProgram() throws Exception {
        Path small = Files.createDirectory(folder.resolve("small"));
        Path kept = Files.createDirectory(folder.resolve("kept"));
        String mount = "mount -t tmpfs -o size=16k none \"$1\"";
        List<String> isolated = List.of("unshare", "--map-root-user", "--mount", "bash", "-c");
        assumeTrue(Command.of(isolated, mount, "-", small).run().status() == 0, "this user may not mount a tmpfs");

        try (Command.Running running = Command.of(
                        isolated, mount + " && \"$0\" && cp \"$1\"/* \"$2\"", Script.PLAIN.program(), small, kept)
                .env("TTCENSUS_DIR", small)
                .env("TTCENSUS_WORKLOAD", "w")
                .start()) {
            assertThat(running.send("step 1\n" + onChips(1, 500))
                            .finish()
                            .succeeded()
                            .err())
                    .hasLineCount(1)
                    .contains("no space left");
        }
        assertNothingUncounted(kept, 500);
    }

    private static String onChips(int chips, int widths) {
        return IntStream.range(0, chips * widths)
                .mapToObj(i -> "key %d f g %d\nrecord 1e-6 1\n".formatted(i / widths, 1 + i % widths))
                .collect(Collectors.joining());
    }

    private static void assertNothingUncounted(Path segments, int samples) throws Exception {
        Workload workload = SegmentFolders.read(segments).workload("w").orElseThrow();
        long dropped = workload.losses().count(Loss.TABLE_FULL);
        assertThat(dropped).isBetween(1L, samples - 1L);
        assertThat(workload.total().ops() + dropped).isEqualTo(samples);
        assertThat(workload.losses().droppedTime()).isEqualTo(Elapsed.ofNanos(1000 * dropped));
        assertThat(workload.steps().steps()).isEqualTo(1);
    }
}
