package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.PolledLedger;
import io.ttcensus.agent.source.history.HeapSize;
import io.ttcensus.agent.source.ledger.Shortfall;
import io.ttcensus.agent.source.ledger.Snapshot;
import io.ttcensus.bindings.segment.Pruned;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What ended programs may leave on a file system of a known size. */
class PruningTest {
    /** About 200 KiB of rows. */
    private static final String ROWS = "widths 1 1000 1 1 0\n";

    /** Up to 2 MiB of timelines, and hardly any rows. */
    private static final String TIMELINES = "key 0 f g 1\nrepeat 6 2\nrecord 1e-6 5000\nrecord-step 1 1\n";

    @TempDir
    Path folder;

    @TempDir
    Path mountPoint;

    @Test
    void withoutAnAgentAnEighthStaysAndTheRestIsCountedExactlyThoughJobsEndTogether() throws Exception {
        try (SmallFileSystem disk = new SmallFileSystem(mountPoint, "16m");
                PolledLedger ledger = new PolledLedger(folder, disk.path())) {
            for (int round = 0; round < 10; round++) {
                List<Command.Running> jobs = Stream.generate(() -> Script.PLAIN.start(ledger.segments))
                        .limit(4)
                        .toList();
                jobs.forEach(job -> job.send(ROWS));
                jobs.parallelStream().forEach(job -> job.finish().succeeded());
            }
            Script.PLAIN.run(ledger.segments, ROWS, "TTCENSUS_WORKLOAD=newest");
            assertThat(bytesIn(ledger.segments)).isBetween(1L << 20, 2L << 20);
            long left = ledger.names().size();

            assertThat(ledger.poll().shortfall()).isEqualTo(new Shortfall(41 - left, 0, 0));
            assertThat(ledger.ops("w") + ledger.ops("newest")).isEqualTo(1000 * left);
            ledger.close();
            assertThat(ledger.poll().warnings()).singleElement().asString().contains(41 - left + " ended programs");
        }
    }

    @Test
    void timelinesGoFirstAndTheNewestSegmentAndThoseOfARunAreSpared() throws Exception {
        try (SmallFileSystem disk = new SmallFileSystem(mountPoint, "64m");
                PolledLedger ledger = new PolledLedger(folder, disk.path())) {
            Path run = Files.createDirectory(ledger.segments.resolve(".run"));
            Script.PLAIN.run(ledger.segments, TIMELINES, "TTCENSUS_WORKLOAD=held", "TTCENSUS_RUNS=" + run);
            for (int job = 1; job <= 20; job++) {
                Script.PLAIN.run(ledger.segments, TIMELINES, "TTCENSUS_WORKLOAD=job-" + job);
            }
            assertThat(bytesIn(ledger.segments)).isLessThanOrEqualTo(8L << 20);

            Snapshot snapshot = ledger.poll();
            int kept = 20 - (int) snapshot.shortfall().timelines();
            assertThat(kept).isBetween(1, 19);
            assertThat(snapshot.shortfall().pruned()).isZero();
            assertThat(snapshot.census().workloads())
                    .hasSize(21)
                    .allMatch(
                            each -> each.total().ops() == 30_000 && each.steps().steps() == 6)
                    .filteredOn(each -> HeapSize.of(each.log()) > 0)
                    .map(Workload::name)
                    .containsExactlyElementsOf(Stream.concat(
                                    Stream.of("held"),
                                    IntStream.rangeClosed(21 - kept, 20).mapToObj(job -> "job-" + job))
                            .toList());
        }
    }

    @Test
    void whileAnAgentRunsNothingUnsavedGoesUntilSegmentsFillHalf() throws Exception {
        try (SmallFileSystem disk = new SmallFileSystem(mountPoint, "16m");
                PolledLedger ledger = new PolledLedger(folder, disk.path())) {
            ledger.poll();
            IntStream.range(0, 20).forEach(_ -> Script.PLAIN.run(ledger.segments, ROWS));
            assertThat(bytesIn(ledger.segments)).isGreaterThan(3L << 20);
            assertThat(ledger.ops("w")).isEqualTo(20_000);

            IntStream.range(0, 50).forEach(_ -> Script.PLAIN.run(ledger.segments, ROWS));
            assertThat(bytesIn(ledger.segments)).isBetween(7L << 20, (8L << 20) - 1);
            long pruned = ledger.poll().shortfall().pruned();
            assertThat(pruned).isPositive();
            assertThat(ledger.ops("w")).isEqualTo(1000 * (70 - pruned));
        }
    }

    @Test
    void whatIsPrunedAfterTheAgentHasReadItIsNoLoss() throws Exception {
        try (SmallFileSystem disk = new SmallFileSystem(mountPoint, "64m");
                PolledLedger ledger = new PolledLedger(folder, disk.path())) {
            ledger.poll();
            Files.move(ledger.state, folder.resolve("away"));
            Files.createFile(ledger.state);
            SegmentDirectory segments = new SegmentDirectory(disk.path());
            for (int number = 0; number < 60 && segments.pruned().size() < 2; number++) {
                Script.PLAIN.run(ledger.segments, number < 2 ? TIMELINES : "widths 1 2000 8 1 0\n");
                ledger.poll();
            }

            assertThat(segments.pruned()).map(Pruned::isOfTimelines).containsExactly(false, true);
            assertThat(ledger.poll().shortfall()).isEqualTo(Shortfall.NONE);
            assertThat(ledger.poll().warnings()).singleElement().asString().contains("cannot save its history");
            Files.delete(ledger.state);
            Files.move(folder.resolve("away"), ledger.state);
            assertThat(ledger.poll().warnings()).isEmpty();
        }
    }

    @Test
    void whatAnAgentSavedAndCouldNotRemoveIsPrunedFirstAndIsNoLoss() throws Exception {
        try (SmallFileSystem disk = new SmallFileSystem(mountPoint, "16m")) {
            SegmentDirectory segments = new SegmentDirectory(disk.path());
            Script.PLAIN.run(disk.path(), ROWS);
            String unsaved = segments.list().iterator().next();
            for (int job = 0; job < 20; job++) {
                Script.PLAIN.run(disk.path(), ROWS);
                for (String name : segments.list()) {
                    Files.writeString(disk.path().resolve(name.equals(unsaved) ? ".other" : ".saved-" + name), "");
                }
            }

            assertThat(segments.list()).hasSizeLessThan(12).contains(unsaved);
            assertThat(segments.pruned()).isEmpty();
        }
    }

    private static long bytesIn(Path segments) {
        String all = Command.of("sh", "-c", "du -cB1 \"$0\"/*.seg | tail -n 1", segments)
                .run()
                .succeeded()
                .out();
        return Long.parseLong(all.split("\\s")[0]);
    }
}
