package io.ttcensus.bindings.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.export.SnapshotSeries;
import io.ttcensus.agent.export.prometheus.Exporter;
import io.ttcensus.agent.io.TemporaryFolder;
import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.rig.Capacities;
import io.ttcensus.agent.rig.Counters;
import io.ttcensus.agent.rig.SavedJson;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.agent.source.card.CardJoin;
import io.ttcensus.agent.source.history.HistoryLimits;
import io.ttcensus.agent.source.ledger.Folders;
import io.ttcensus.agent.source.ledger.Ledger;
import io.ttcensus.agent.source.ledger.Snapshot;
import io.ttcensus.census.answers.AnswerCache;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.StepLines;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * A Jazzer target. Its input is the used part of a segment. The reader may refuse that, but whatever it accepts the
 * agent must be able to serve, save, and serve again unchanged after a restart.
 */
public final class SegmentFuzzer {
    private static final int FILE_BYTES = 256 << 20;
    private static final Exporter EXPORTER = new Exporter();

    static final List<String> SEEDS = List.of(
            "key 0 f g 1\nrecord 1e-6 2\nkey 0 f g 2\nrecord 2e-6 1\nkey 1 f h 3\nrecord 4e-6 1\nstep 1\nbegin 0\n",
            """
            key 0 f g 1
            record 1e-4 3
            key 1 f h 256
            recovered 4e-3 2 1
            batched 4
            record 1e-3 1
            key 0 hidden g 1
            record 1 1
            record-step 2 0.05
            workload other kernel
            lost unjoined 3
            """,
            """
            key 0 f g 128
            record 1e-4 1
            described in=32x64:BFLOAT16:TILE:L1_INTERLEAVED%20out=32x64:BFLOAT16:TILE:DRAM_INTERLEAVED%20chip=wormhole
            record 2e-4 3
            recovered 4e-3 1 1
            described cores=8%20%FF
            record 3e-4 2
            key 1 f g 128
            described cores=8%20%FF
            record 3e-4 1
            record-step 1 0.05
            """,
            StepLines.repeat(9, StepLines.step(30, "0 f 20")) + StepLines.step(90, "0 f 80"));

    private SegmentFuzzer() {}

    /** Writes the seed corpus into a folder. */
    public static void main(String[] arguments) throws IOException {
        for (int i = 0; i < SEEDS.size(); i++) {
            Files.write(Path.of(arguments[0], "seed-" + i), recorded(SEEDS.get(i)));
        }
    }

    /** The used part of the segment that the real probe writes for these lines of a script. */
    static byte[] recorded(String lines) throws IOException {
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Script.PLAIN.run(folder.path(), lines, "TTCENSUS_FAMILY=f", "PN_TT_ONCARD_BATCH_FAMILY=f,typo");
            String name = new SegmentDirectory(folder.path()).list().iterator().next();
            try (InputStream file = Files.newInputStream(folder.path().resolve(name))) {
                byte[] header = file.readNBytes(SegmentLayout.HEADER_BYTES);
                byte[] used = Arrays.copyOf(header, (int) words(header).getLong(SegmentLayout.HEADER_HIGH_WATER));
                file.readNBytes(used, header.length, used.length - header.length);
                return used;
            }
        }
    }

    static ByteBuffer words(byte[] segment) {
        return ByteBuffer.wrap(segment).order(ByteOrder.LITTLE_ENDIAN);
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        isServed(input);
    }

    /** False if the reader refuses it. */
    static boolean isServed(byte[] input) throws IOException {
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            // A folder of its own, since an agent and a temporary folder each lock theirs.
            Path segments = Files.createDirectory(folder.path().resolve("segments"));
            try (SegmentFile segment = SegmentFile.open(write(input, segments))) {
                segment.read();
            } catch (BadSegmentException refused) {
                return false;
            }
            Map<String, Double> counters = serve(segments);
            assertThat(serve(segments)).as("the counters after a restart").isEqualTo(counters);
            return true;
        }
    }

    private static Path write(byte[] input, Path folder) throws IOException {
        byte[] header = Arrays.copyOf(input, SegmentLayout.HEADER_BYTES);
        int id = SegmentLayout.HEADER_ID;
        Path path = folder.resolve(HexFormat.of().formatHex(header, id, id + SegmentLayout.ID_BYTES) + ".seg");
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.write(input);
            file.setLength(FILE_BYTES);
        }
        return path;
    }

    private static Map<String, Double> serve(Path segments) throws IOException {
        try (Ledger ledger = new Ledger(
                new Folders(segments, Folders.amongSegments(segments), List.of()),
                Duration.ofMinutes(5),
                Duration.ZERO,
                HistoryLimits.DEFAULT,
                Capacities.AMPLE,
                new CardJoin(1),
                Ledger.Time.system())) {
            Snapshot snapshot = ledger.poll();
            SavedJson.of(new Report(snapshot.census(), Origin.UNKNOWN), false);
            SnapshotSeries series =
                    SnapshotSeries.of(snapshot, new AnswerCache(), List.of(), List.of(), Integer.MAX_VALUE);
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            EXPORTER.scrape(series.series(), series.distributions(), Exporter.Format.TEXT, text);
            return Counters.in(new Scrape(text.toString(StandardCharsets.UTF_8)));
        }
    }
}
