package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import io.ttcensus.testing.StepLines;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Variants take nothing that a row needs: not the pool, ids, the filesystem's space, nor a place among dead segments. */
class RowsComeFirstTest {
    @TempDir
    Path folder;

    @Test
    void afterEveryVariantThatFitsThePoolHoldsExactlyTheSameRows() throws Exception {
        String rows = "widths 2 4000 32 1 0\n";
        Path plain = folder.resolve("plain");
        Path described = folder.resolve("described");
        Script.PLAIN.run(plain, onChips(160, "record 1e-6 8192") + rows);

        // Over a million pairs of a key and a spec, which is more than rows have ids.
        Command.Result result = Script.PLAIN.run(described, onChips(160, "variants 0 8192 200") + rows);

        assertThat(result.err()).hasLineCount(2).contains("too many variants", "fill its quota of the segment");
        Workload with = read(described);
        Workload without = read(plain);
        assertThat(with.variants()).hasSize(65_536);
        assertThat(with.tallies().keySet()).isEqualTo(without.tallies().keySet());
        assertThat(with.total().ops()).isEqualTo(without.total().ops());
        assertThat(with.losses()).isEqualTo(without.losses());
        assertThat(with.losses().count(Loss.TABLE_FULL)).isPositive();
    }

    @Test
    void theVariantsOfARowShareTheRoomForItsReplays() throws Exception {
        String replays = IntStream.range(0, 8192)
                .mapToObj("described %d\nrecovered 1e-3 1 1\n"::formatted)
                .collect(Collectors.joining());

        assertThat(Script.PLAIN.run(folder, onChips(8, replays.strip())).err()).isEmpty();
        assertThat(read(folder).total().recoveredOps()).isEqualTo(8 * 8192);
    }

    @Test
    void underALimitOnFileSizeThatFitsOnlyThePoolRowsGoOn() throws Exception {
        Command.Result result = Command.of(
                        "bash",
                        "-c",
                        "ulimit -f 8192; printf \"$1\" | \"$0\"",
                        Script.PLAIN.program(),
                        onChips(1, "variants 0 3 1"))
                .env("TTCENSUS_DIR", folder)
                .run()
                .succeeded();

        assertThat(result.err()).hasLineCount(1).contains("no space to spare for variants");
        assertThat(read(folder).total().ops()).isEqualTo(3);
        assertThat(read(folder).variants()).isEmpty();
    }

    @Test
    void variantsStopWhileTheFilesystemStillHasRoomForRows() throws Exception {
        Path small = Files.createDirectory(folder.resolve("small"));
        Path kept = Files.createDirectory(folder.resolve("kept"));
        String mount = "mount -t tmpfs -o size=41m none \"$1\"";
        List<String> isolated = List.of("unshare", "--map-root-user", "--mount", "bash", "-c");
        assumeTrue(Command.of(isolated, mount, "-", small).run().status() == 0, "this user may not mount a tmpfs");

        try (Command.Running running = Command.of(
                        isolated, mount + " && \"$0\" && cp \"$1\"/* \"$2\"", Script.PLAIN.program(), small, kept)
                .env("TTCENSUS_DIR", small)
                .start()) {
            assertThat(running.send(onChips(8, "variants 0 8192 4095"))
                            .finish()
                            .succeeded()
                            .err())
                    .hasLineCount(1)
                    .contains("no space to spare for variants");
        }
        assertThat(read(kept).total().ops()).isEqualTo(8 * 8192);
        assertThat(read(kept).variants()).hasSizeBetween(100, 300);
    }

    @Test
    void variantsNeverGetADeadSegmentPruned() throws Exception {
        Script.PLAIN.run(folder, onChips(1, "variants 0 8192 4095"));
        Script.PLAIN.run(folder, onChips(1, "record 1e-6 1"));

        assertThat(read(folder).total().ops()).isEqualTo(8193);
    }

    private static String onChips(int chips, String line) {
        return IntStream.range(0, chips)
                .mapToObj(chip -> "key " + chip + " f g 1\n" + line + "\n")
                .collect(Collectors.joining());
    }

    private static Workload read(Path segments) throws Exception {
        return SegmentFolders.read(segments).workloads().getFirst();
    }

    @Test
    void stepRecordsNeverGetADeadSegmentPruned() throws Exception {
        String steps = StepLines.repeat(4, onChips(32, "record 1e-6 1500") + "record-step 1 0.03\n");
        for (int i = 0; i < 5; i++) {
            Script.PLAIN.run(folder, steps);
        }

        assertThat(read(folder).total().ops()).isEqualTo(5 * 4 * 32 * 1500);
        assertThat(read(folder).log().records().getLast().ops()).hasSize(32 * 1500);
    }
}
