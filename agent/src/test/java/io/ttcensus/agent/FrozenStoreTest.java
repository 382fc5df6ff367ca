package io.ttcensus.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.report.HistoryJson;
import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.rig.Frozen;
import io.ttcensus.agent.rig.PolledLedger;
import io.ttcensus.agent.source.history.Store;
import io.ttcensus.agent.source.ledger.Shortfall;
import io.ttcensus.agent.source.ledger.Snapshot;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store of version 1, left by an agent that stopped while one of llama's two processes still ran. */
class FrozenStoreTest {
    private PolledLedger ledger;

    @BeforeEach
    void unpack(@TempDir Path folder) throws IOException {
        ledger = new PolledLedger(folder);
        ledger.retain = Duration.ZERO;
        try (InputStream in = new GZIPInputStream(Files.newInputStream(Frozen.STORE_1.resolve("ttcensus.db.gz")))) {
            Files.copy(in, ledger.state.resolve(Store.FILE));
        }
    }

    @AfterEach
    void stop() {
        ledger.close();
    }

    @Test
    void inTheSameBootItShowsWhatWasServed() throws IOException {
        Path copies = Files.createDirectory(ledger.copies());
        Frozen.unpackSegments(Frozen.STORE_1.resolve("copies"), copies);
        for (Path file : OptionalFiles.list(Frozen.STORE_1.resolve("copies"))) {
            Files.copy(file, copies.resolve(file.getFileName()));
        }
        ledger.boot = "frozen";
        Report saved = ReportJson.read(Files.newBufferedReader(Frozen.STORE_1.resolve("report.json")), "report");
        Snapshot snapshot = ledger.poll();
        Report served = new Report(snapshot.census(), Origin.UNKNOWN)
                .withShrunk(snapshot.ended().get().shrunk());

        assertThat(withoutTimelines(served.census())).isEqualTo(withoutTimelines(saved.census()));
        assertThat(served.shrunk()).hasSize(1).containsExactlyElementsOf(saved.shrunk());
        // The running segment is not in the sample, so it is lost too.
        assertThat(snapshot.shortfall()).isEqualTo(new Shortfall(1, 0, 2));
    }

    @Test
    void afterARebootItsHistoryIsWhole() throws IOException {
        HistoryJson saved =
                Json.read(Files.newBufferedReader(Frozen.STORE_1.resolve("history.json")), HistoryJson.class);
        Census all = ledger.everything();

        assertThat(ledger.poll().census()).isEqualTo(Census.EMPTY);
        assertThat(ledger.entries()).containsAll(saved.entries());
        assertThat(ledger.entries())
                .filteredOn(HistoryEntry::endedInStep)
                .map(HistoryEntry::workload)
                .containsExactly("crashed");
        assertThat(all.workloads())
                .map(
                        Workload::name,
                        each -> each.total().ops(),
                        each -> each.total().warmUpOps(),
                        each -> each.steps().steps(),
                        each -> each.log().slowestFirst().stream()
                                .mapToLong(step -> step.ops().getFirst().nanos())
                                .sum())
                .containsExactlyInAnyOrder(
                        tuple("shrunk", 11L, 0L, 11L, 900_000_000L),
                        tuple("crashed", 4L, 0L, 1L, 0L),
                        tuple("engine", 0L, 0L, 0L, 0L),
                        tuple("vanished", 12L, 0L, 3L, 0L),
                        tuple("llama", 24L, 1L, 13L, 900_000_000L));
        assertThat(all.workload("engine")
                        .orElseThrow()
                        .steps()
                        .latency()
                        .total()
                        .timeIn(Latency.Phase.PREFILL)
                        .seconds())
                .isEqualTo(2);
    }

    /** Of a running process, only the slow steps' timelines are stored. */
    private static Census withoutTimelines(Census census) {
        return census.map(each -> each.with(each.log().withOpsOf(_ -> false)));
    }
}
