package io.ttcensus.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.rig.Frozen;
import io.ttcensus.agent.source.ledger.Folders;
import io.ttcensus.agent.source.ledger.Ledger;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.time.Elapsed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an earlier release stored must open whole. The samples are frozen: add a folder for a new version. */
class StoredFormatsTest {
    private static final Path FROZEN = Frozen.VERSION_1;

    @TempDir
    Path folder;

    @Test
    void theSegmentTheStateAndTheReportOfVersionOneAllHoldTheSameCensus() throws Exception {
        Census report = ReportJson.read(Files.newBufferedReader(FROZEN.resolve("report.json")), "report")
                .census();
        Tally total = report.workload("llama").orElseThrow().total();
        assertThat(List.of(total.ops(), total.recoveredOps(), total.rearms(), total.failedOps()))
                .containsExactly(184L, 4L, 4L, 1L);

        Path segments = Files.createDirectory(folder.resolve("segments"));
        Frozen.unpackSegments(FROZEN, segments);
        assertThat(new SegmentDirectory(segments).readAll()).isEqualTo(report);

        Path state = Files.createDirectory(folder.resolve("state"));
        Files.copy(FROZEN.resolve("state.json"), state.resolve("state.json"));
        assertThat(served(segments, state)).isEqualTo(report);
    }

    @Test
    void aStateOfVersionOneHoldsWhatItsCopyOfAVanishedSegmentDoes() throws Exception {
        Path state = Files.createDirectory(folder.resolve("state"));
        Files.copy(FROZEN.resolve("with-copy/state.json"), state.resolve("state.json"));
        Frozen.unpackSegments(FROZEN.resolve("with-copy"), Files.createDirectory(state.resolve("copies")));

        Tally total = served(folder.resolve("segments"), state)
                .workload("llama")
                .orElseThrow()
                .total();
        assertThat(List.of(total.ops(), total.recoveredOps(), total.rearms())).containsExactly(8L, 1L, 2L);
        assertThat(total.time()).isEqualTo(Elapsed.ofNanos(5 * 100_000 + 3 * 250_000));
    }

    private static Census served(Path segments, Path state) {
        Ledger.Time sameBoot = new Ledger.Time(System::nanoTime, InstantSource.system(), "frozen");
        try (Ledger ledger =
                new Ledger(new Folders(segments, Optional.of(state)), Duration.ofMinutes(5), Duration.ZERO, sameBoot)) {
            return ledger.poll().census();
        }
    }
}
