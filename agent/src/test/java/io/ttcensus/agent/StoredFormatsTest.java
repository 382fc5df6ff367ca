package io.ttcensus.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.report.ShrunkJson;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Frozen;
import io.ttcensus.agent.rig.PolledLedger;
import io.ttcensus.agent.source.history.Store;
import io.ttcensus.agent.source.ledger.Snapshot;
import io.ttcensus.census.model.Card;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.DecodePeriods;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.InterTokenLatency;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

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
        assertThat(SegmentFolders.read(segments)).isEqualTo(report);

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

    @Test
    void aSegmentOfVersionOneWithVariantsHoldsThemAndItsRows() throws Exception {
        String wide = "in=32x4096:BFLOAT16:TILE:L1_WIDTH_SHARDED in=4096x14336:BFLOAT8_B:TILE:DRAM_WIDTH_SHARDED"
                + " out=32x14336:BFLOAT16:TILE:L1_WIDTH_SHARDED cores=64 fidelity=LoFi chip=wormhole";
        String narrow = wide.replace("BFLOAT8_B", "BFLOAT4_B");
        Key key = new Key("Matmul", "mm", 128);
        Frozen.unpackSegments(FROZEN.resolve("with-variants"), folder);

        Workload llama = SegmentFolders.read(folder).workload("llama").orElseThrow();
        assertThat(llama.variants().entrySet())
                .map(each -> tuple(
                        each.getKey(), each.getValue().allOps(), each.getValue().time()))
                .containsExactly(
                        tuple(new Variant(DeviceKey.unbatched(key, 0), wide), 4L, Elapsed.ofNanos(4 * 250_000)),
                        tuple(new Variant(DeviceKey.unbatched(key, 0), narrow), 2L, Elapsed.ofNanos(2 * 150_000)),
                        tuple(new Variant(DeviceKey.unbatched(key, 1), wide), 8L, Elapsed.ofNanos(8 * 260_000)));
        assertThat(List.of(llama.total().ops(), llama.total().recoveredOps())).containsExactly(15L, 1L);
        assertThat(llama.total().time()).isEqualTo(Elapsed.ofNanos(3_480_000));
    }

    @Test
    void rowsWithoutTilesAndVariantsAreTheSameInTheSegmentTheStateAndTheReport() throws Exception {
        Workload llama = allThreeOf("without-tiles").workload("llama").orElseThrow();
        Key matvec = new Key("matvec", "-", Key.UNKNOWN_TILES);
        Tally tally = llama.tally(DeviceKey.unbatched(matvec, 0));

        assertThat(List.of(tally.ops(), tally.recoveredOps(), tally.rearms())).containsExactly(3L, 3L, 6L);
        assertThat(llama.variants()).hasSize(2).containsKey(new Variant(DeviceKey.unbatched(matvec, 0), "cores=8"));
        assertThat(llama.replays().causes())
                .containsEntry(new Replays.Predecessor(new Key("Matmul", "-", 57_344), matvec), 3L);
    }

    @Test
    void aReportWithConfigsLogicalShapesABoardAndLayersKeepsThem() {
        JsonNode workload =
                Cli.report(Frozen.VERSION_2.resolve("whole-model/report.json")).at("/workloads/0");
        JsonNode variant = workload.at("/families/0/rows/0/variants/0");

        assertThat(workload.at("/pace/tokenSeconds").asDouble()).isCloseTo(3.64e-3, within(1e-9));
        assertThat(variant.at("/config/in0_block_w").intValue()).isEqualTo(2);
        assertThat(variant.path("description").asString()).endsWith("(op 1)");
        assertThat(variant.path("spec").asString()).contains("logical=1x8192", "chip=p150");
        assertThat(variant.has("modelSeconds")).isTrue();
    }

    @Test
    void aSegmentKeepsItsChipsAddressesAndAReportTheirCards() throws Exception {
        Path frozen = Frozen.VERSION_2.resolve("cards");
        Frozen.unpackSegments(frozen, folder);

        assertThat(SegmentFolders.read(folder)
                        .workload("llama")
                        .orElseThrow()
                        .placement()
                        .cards()
                        .values())
                .extracting(Card::pciAddress)
                .containsExactly("0000:02:00.0", "0000:01:00.0");
        JsonNode workload = Cli.report(frozen.resolve("report.json")).at("/workloads/0");
        assertThat(workload.at("/settings/placement/boards/0").asString()).isEqualTo("p150");
        assertThat(workload.at("/stepLog").toString()).contains("on chip 1 (card 0 at 0000:01:00.0, 1,350 MHz, 50 °C)");
        assertThat(workload.at("/chips/devices/0/card/card").intValue()).isEqualTo(1);
    }

    @Test
    void aSlowStepsFlagAndAHangThatEndedItsProcessAreKept(@TempDir Path other) throws Exception {
        Path frozen = Frozen.VERSION_2.resolve("hang");
        Frozen.unpackSegments(frozen, folder);
        Census reported = ReportJson.read(Files.newBufferedReader(frozen.resolve("report.json")), "report")
                .census();

        assertThat(List.of(SegmentFolders.read(folder), reported))
                .allSatisfy(census -> assertThat(
                                census.workload("llama").orElseThrow().log().timings())
                        .filteredOn(StepLog.Timing::isSlow)
                        .map(StepLog.Timing::nanos)
                        .containsExactly(1_000_000_000L));
        try (PolledLedger ledger = new PolledLedger(other);
                InputStream in = new GZIPInputStream(Files.newInputStream(frozen.resolve("ttcensus.db.gz")))) {
            Files.copy(in, ledger.state.resolve(Store.FILE));
            assertThat(List.of(ledger.everything(), reported))
                    .map(census -> census.workload("llama")
                            .orElseThrow()
                            .settings()
                            .endedHang()
                            .orElseThrow()
                            .cause())
                    .containsOnly("gdn/scan/8 on chip 0 has not ended after 8.444 s");
        }
    }

    @Test
    void markedStepsUntimedOpsAndFactsAreTheSameInTheSegmentTheStateAndTheReport() throws Exception {
        Workload llama = allThreeOf("marked-steps").workload("llama").orElseThrow();

        assertThat(List.of(
                        llama.steps().steps(),
                        llama.steps().tokens(),
                        llama.total().untimedOps()))
                .containsExactly(3L, 96L, 21L);
        assertThat(llama.steps().sum(StepCounter.CONTEXT_SUM)).isEqualTo(303);
        assertThat(llama.steps().periods().all()).hasSize(1);
        assertThat(llama.facts().times()).contains(Facts.Times.REALTIME_PROFILER);
    }

    @Test
    void stepRecordsAreTheSameInTheSegmentTheStateAndTheReport() throws Exception {
        StepLog log = allThreeOf("step-records").workload("llama").orElseThrow().log();
        StepRecord slow = log.slowestFirst().getFirst();

        assertThat(slow.slow().orElseThrow().culprit().phrase())
                .isEqualTo("700.0 ms more than usual in a replay of gdn/conv/256 on chip 1");
        assertThat(slow.ops())
                .map(op -> tuple(op.deviceKey().key().family(), op.spec(), op.startNanos(), op.nanos(), op.rearms()))
                .containsExactly(
                        tuple("Matmul", "cores=64", 0L, 20_000_000L, 0),
                        tuple("Attention", "", 20_000_000L, 4_400_000L, 0),
                        tuple("gdn", "", 1_000_000L, 701_000_000L, 2));
        assertThat(log.timings()).hasSize(16);
        assertThat(log.growth()).map(growth -> growth.key().family()).containsExactly("Attention");
    }

    @Test
    void shrunkWorkloadsAndTheJournalGiveTheReportThatWasServed() throws Exception {
        Path frozen = FROZEN.resolve("shrunk-and-journal");
        Report saved = ReportJson.read(Files.newBufferedReader(frozen.resolve("report.json")), "report");
        Path state = Files.createDirectories(folder.resolve("state/journal")).getParent();
        for (String file : List.of("state.json", "journal/000000000.json", "journal/000000001.json")) {
            Files.copy(frozen.resolve(file), state.resolve(file));
        }
        Snapshot snapshot = polled(folder.resolve("none"), state);
        Report served = new Report(snapshot.census(), Origin.UNKNOWN)
                .withShrunk(snapshot.ended().get().shrunk());

        assertThat(served.census()).isEqualTo(saved.census());
        assertThat(served.shrunk()).containsExactlyElementsOf(saved.shrunk());
        assertThat(saved.shrunk())
                .map(ShrunkJson::name, ShrunkJson::ops, ShrunkJson::tokens)
                .containsExactly(tuple("a", 4L, 2L), tuple("stalled", 13L, 13L));
        assertThat(saved.census().workload("e").orElseThrow().total().ops()).isEqualTo(8);
        assertThat(saved.census().workload("stalled").orElseThrow().log().slowestFirst())
                .hasSize(1);
    }

    @Test
    void aSegmentOfVersionTwoAndTheJournalOfItsSlowStepsGiveTheReportThatWasServed() throws Exception {
        Path frozen = Frozen.VERSION_2;
        Census report = ReportJson.read(Files.newBufferedReader(frozen.resolve("report.json")), "report")
                .census();
        Path segments = Files.createDirectory(folder.resolve("segments"));
        Frozen.unpackSegments(frozen, segments);

        StepLog alone =
                SegmentFolders.read(segments).workload("llama").orElseThrow().log();
        assertThat(alone.slowCounts()).isEqualTo(Map.of("gdn", 8L, "unknown", 4L));
        assertThat(alone.slowestFirst()
                        .getFirst()
                        .slow()
                        .orElseThrow()
                        .culprit()
                        .phrase())
                .isEqualTo("1.000 s more than usual in a replay of gdn/conv/256 on chip 1");
        assertThat(report.workload("llama").orElseThrow().log().slowCounts()).isEqualTo(Map.of("gdn", 12L));
        assertThat(report.workload("llama-prefill").orElseThrow().steps().sum(StepCounter.CONTEXT_SUM))
                .isEqualTo(32.5);
        assertThat(served(segments, stateOfVersionTwo("first"))).isEqualTo(report);
        assertThat(served(folder.resolve("none"), stateOfVersionTwo("second")))
                .isEqualTo(report.map(each -> each.with(each.log().withOpsOf(_ -> false))));
    }

    @Test
    void warmUpFailuresCpuWaitsStreamsAndCutNamesAreTheSameInTheSegmentTheStateAndTheReport() throws Exception {
        Census census = allThreeOf(Frozen.VERSION_2.resolve("token-parts"));

        Workload llama = census.workload("llama").orElseThrow();
        assertThat(List.of(
                        llama.total().warmUpTime(),
                        llama.total().stallTime(),
                        llama.total().failedTime()))
                .containsExactly(Elapsed.ofNanos(800_000_000), Elapsed.ofNanos(100_000_000), Elapsed.ofNanos(5198));
        assertThat(llama.steps().cpuWaitShare()).hasValue(0.25);
        assertThat(llama.replays().causes())
                .isEqualTo(Map.of(
                        new Replays.Predecessor(new Key("gdn", "conv", 128), new Key("gdn", "a-name-t", 16)), 1L));
        assertThat(census.workload("streams").orElseThrow().steps().byDevice()).isEqualTo(Map.of(0L, 5L, 1L, 5L));
    }

    @Test
    void usersWaitsAndAFailedStepAreTheSameInTheSegmentAndTheReport() throws Exception {
        Path frozen = Frozen.VERSION_2.resolve("latency");
        Census report = ReportJson.read(Files.newBufferedReader(frozen.resolve("report.json")), "report")
                .census();
        Frozen.unpackSegments(frozen, folder);
        Steps steps = report.workload("llama").orElseThrow().steps();

        assertThat(SegmentFolders.read(folder)).isEqualTo(report);
        assertThat(List.of(steps.deliveredTokens(), steps.count(StepCounter.FAILED_STEPS)))
                .containsExactly(44L, 1L);
        assertThat(steps.latency().total().waited()).isEqualTo(Elapsed.ofNanos(4 * 1_050_000_000L));
        assertThat(InterTokenLatency.sentence(steps.latency().gaps().getFirst()))
                .isEqualTo("a prefill of 8,000 prompt tokens held 4 users for 825.0 ms");
    }

    private Path stateOfVersionTwo(String name) throws IOException {
        Path frozen = Frozen.VERSION_2.resolve("state");
        Path state =
                Files.createDirectories(folder.resolve(name).resolve("journal")).getParent();
        Files.copy(frozen.resolve("state.json"), state.resolve("state.json"));
        for (int poll = 0; poll < 5; poll++) {
            String file = "journal/00000000" + poll + ".json";
            Files.copy(frozen.resolve(file), state.resolve(file));
        }
        Frozen.unpackSegments(frozen.resolve("copies"), Files.createDirectory(state.resolve("copies")));
        return state;
    }

    /** The census of a folder's report, which its segment and its state must each give too. */
    private Census allThreeOf(String name) throws Exception {
        return allThreeOf(FROZEN.resolve(name));
    }

    private Census allThreeOf(Path frozen) throws Exception {
        Census report = ReportJson.read(Files.newBufferedReader(frozen.resolve("report.json")), "report")
                .census();
        Path segments = Files.createDirectory(folder.resolve("segments"));
        Path state = Files.createDirectory(folder.resolve("state"));
        Frozen.unpackSegments(frozen, segments);
        Files.copy(frozen.resolve("state.json"), state.resolve("state.json"));

        // These reports are from before overlapping periods kept the sum of their lengths.
        assertThat(SegmentFolders.read(segments).map(StoredFormatsTest::withPlainPeriods))
                .isEqualTo(report);
        assertThat(served(folder.resolve("none"), state)).isEqualTo(report);
        return report;
    }

    private static Workload withPlainPeriods(Workload workload) {
        DecodePeriods periods = workload.steps().periods();
        List<DecodePeriods.Period> plain = periods.all().stream()
                .map(each -> new DecodePeriods.Period(each.startNanos(), each.endNanos(), each.tokens(), 0))
                .toList();
        return workload.with(
                workload.tallies(),
                workload.variants(),
                workload.steps().with(new DecodePeriods(plain, periods.knownSinceNanos())));
    }

    private Census served(Path segments, Path state) throws IOException {
        return polled(segments, state).census();
    }

    /**
     * The state is imported by an agent that is killed after its commit and before it has removed anything. The next shows
     * the same, and has it all in the history.
     */
    private Snapshot polled(Path segments, Path state) throws IOException {
        Path untouched = Files.createTempDirectory(folder, "untouched");
        Command.of("cp", "-aT", state, untouched).run().succeeded();
        try (PolledLedger ledger = new PolledLedger(Files.createTempDirectory(folder, "agent"))) {
            Command.of("cp", "-aT", Files.createDirectories(segments), ledger.segments)
                    .run()
                    .succeeded();
            ledger.earlier = List.of(state);
            ledger.boot = "frozen";
            ledger.retain = Duration.ZERO;
            Snapshot first = ledger.poll();
            assertThat(state).isEmptyDirectory();
            ledger.kill();
            Command.of("cp", "-aT", untouched, state).run().succeeded();

            Snapshot next = ledger.poll();
            assertThat(state).isEmptyDirectory();
            assertThat(next.census()).isEqualTo(first.census());
            assertThat(next.ended().get()).isEqualTo(first.ended().get());
            assertThat(totalsOf(ledger.everything()))
                    .isEqualTo(totalsOf(
                            next.census().plus(new Census(next.ended().get().shrunk()))));
            return next;
        }
    }

    private static Set<List<Object>> totalsOf(Census census) {
        return census.workloads().stream()
                .filter(each -> !each.isBlank())
                .map(each -> List.of(
                        each.name(),
                        each.total(),
                        each.steps().counters(),
                        each.log().slowCounts(),
                        each.log().slowestFirst().size()))
                .collect(Collectors.toSet());
    }
}
