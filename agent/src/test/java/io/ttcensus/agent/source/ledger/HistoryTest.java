package io.ttcensus.agent.source.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.report.Period;
import io.ttcensus.agent.rig.PolledLedger;
import io.ttcensus.agent.source.history.History;
import io.ttcensus.agent.source.history.HistoryLimits;
import io.ttcensus.agent.source.history.Selection;
import io.ttcensus.agent.source.history.Store;
import io.ttcensus.agent.source.history.Sum;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import io.ttcensus.testing.StepLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
    private static final String STEP = "key 0 f g 1\nrecord 0.25 4\nrecord-step 2 1\n";

    private PolledLedger ledger;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        ledger = new PolledLedger(folder).withinThisHour();
    }

    @AfterEach
    void stop() {
        ledger.close();
    }

    @Test
    void eachJobOfABacklogIsAWholeEntryWithItsBuildAndOutlivesAReboot() throws Exception {
        Instant before = Instant.now();
        run(STEP, "TTCENSUS_BUILD=v1");
        Census first = SegmentFolders.read(ledger.segments);
        run(STEP.repeat(2), "TTCENSUS_BUILD=v1");
        run(STEP.repeat(3), "TTCENSUS_BUILD=v2");
        ledger.poll();
        ledger.kill();
        ledger.boot = "second";

        assertThat(ledger.poll().census()).isEqualTo(Census.EMPTY);
        assertThat(ledger.entries())
                .map(
                        HistoryEntry::workload,
                        each -> each.build().orElseThrow(),
                        HistoryEntry::steps,
                        HistoryEntry::tokens)
                .containsExactly(tuple("w", "v2", 3L, 6L), tuple("w", "v1", 2L, 4L), tuple("w", "v1", 1L, 2L));
        HistoryEntry oldest = ledger.entries().getLast();
        assertThat(Census.of(ledger.countsOf(oldest))).isEqualTo(first);
        assertThat(List.of(
                        before,
                        oldest.began(),
                        oldest.ended(),
                        ledger.entries().get(1).began()))
                .isSorted();
    }

    @Test
    void processesThatOverlapAreOneEntryThatEndsWithTheLast() throws IOException {
        try (Command.Running rank = Script.PLAIN.start(ledger.segments)) {
            Script.tell(rank, STEP);
            run(STEP);
            run(STEP);
            assertThat(ledger.entries()).isEmpty();
            assertThat(steps(ledger.everything())).isEqualTo(3);
            ledger.kill();
            rank.send(STEP).finish().succeeded();
        }

        assertThat(ledger.entries())
                .map(HistoryEntry::steps, HistoryEntry::endedInStep)
                .containsExactly(tuple(4L, false));
    }

    @Test
    void aRunningWorkloadLeavesAnEntryEachHourAndAPeriodTakesThoseThatItTouches() throws IOException {
        Instant hour = Instant.now().truncatedTo(ChronoUnit.HOURS);
        try (Command.Running decode = Script.PLAIN.start(ledger.segments)) {
            for (int passed = 1; passed <= 3; passed++) {
                Script.tell(decode, STEP.repeat(passed));
                ledger.poll();
                ledger.later = Duration.between(Instant.now(), hour.plus(Duration.ofHours(passed)));
                ledger.poll();
                ledger.kill();
            }
            Script.tell(decode, STEP.repeat(10));

            assertThat(ledger.entries()).map(HistoryEntry::steps).containsExactly(3L, 2L, 1L);
            assertThat(ledger.entries().get(1).began())
                    .isEqualTo(ledger.entries().get(2).ended());
            Period second = ledger.entries().get(1).period();
            assertThat(steps(period(second.began(), second.ended()).census())).isEqualTo(2);
            Sum rest = period(second.ended().minusSeconds(1), hour.plus(Duration.ofDays(1)));
            assertThat(steps(rest.census())).isEqualTo(15);
            assertThat(rest.covered().orElseThrow().began()).isEqualTo(second.began());
            assertThat(ledger.everything().workloads().getFirst().tallies())
                    .isEqualTo(ledger.poll().census().workloads().getFirst().tallies());
        }
    }

    @Test
    void usersWaitsAreCutByTheHourAddUpAgainAndOutlastAKill() throws IOException {
        try (Command.Running engine = Script.PLAIN.start(ledger.segments)) {
            Script.tell(engine, "requests 4 2\nwait 4 0.25 0.5 100\ndelivery 4 0.75 4 0\n");
            assertThat(ledger.poll().live().requests().get("w").queued()).isEqualTo(2);
            ledger.later = Duration.ofHours(1);
            Map<String, Double> before = ledger.counters();
            ledger.kill();
            assertThat(before.keySet()).anyMatch(name -> name.contains("inter_token_phase"));
            assertThat(ledger.counters()).isEqualTo(before);
            engine.send("wait 2 0.125 0 0\ndelivery 2 0.125 2 0\n").finish().succeeded();
        }
        Map<String, Double> ended = ledger.counters();
        ledger.kill();

        assertThat(ledger.counters()).isEqualTo(ended);
        assertThat(ledger.entries())
                .map(entry -> ledger.countsOf(entry).steps().latency())
                .map(
                        each -> each.total().timeIn(Latency.Phase.DECODE).seconds(),
                        each -> each.total().timeIn(Latency.Phase.PREFILL).seconds(),
                        each -> each.gaps().stream().map(Latency.Gap::users).toList())
                .containsExactly(tuple(0.25, 0.0, List.of(2L)), tuple(1.0, 2.0, List.of(4L)));
        assertThat(ledger.everything().workloads().getFirst().steps())
                .isEqualTo(ledger.poll().census().workloads().getFirst().steps());
    }

    @Test
    void anHourInWhichNothingRanLeavesNoEntry() {
        try (Command.Running decode = Script.PLAIN.start(ledger.segments)) {
            Script.tell(decode, "requests 1 0\n" + STEP.repeat(3) + "requests 0 0\n");
            for (int hours = 1; hours <= 3; hours++) {
                ledger.later = Duration.ofHours(hours);
                ledger.poll();
            }
        }

        assertThat(ledger.entries()).map(HistoryEntry::steps).containsExactly(3L);
    }

    @Test
    void aWarmUpThatIsFoundAfterTheHourIsStillWarmUpInThePeriod() {
        try (Command.Running decode = Script.PLAIN.start(ledger.segments)) {
            Script.tell(decode, "key 0 f g 1\ndescribed cores=8\nrecord 16 1\n");
            ledger.later = Duration.ofHours(1);
            ledger.poll();
            decode.send("record 0.25 8\n").finish().succeeded();
        }

        Workload whole = ledger.poll().census().workloads().getFirst();
        assertThat(whole.total().warmUpOps()).isOne();
        assertThat(ledger.everything().workloads().getFirst().tallies()).isEqualTo(whole.tallies());
        assertThat(ledger.everything().workloads().getFirst().variants()).isEqualTo(whole.variants());
        assertThat(ledger.countsOf(ledger.entries().getFirst()).total().meanSeconds())
                .isEqualTo(0.25);
    }

    @Test
    void anHourHasItsOwnSlowStepsWithTheirTimelinesThoughTheProbeKeepsWorseOnes() {
        String usual = StepLines.repeat(10, StepLines.step(30, "0 mm 30"));
        IntFunction<String> stall = millis -> StepLines.step(millis, "0 mm " + millis) + usual;
        try (Command.Running decode = Script.PLAIN.start(ledger.segments)) {
            Script.tell(decode, usual + stall.apply(5000).repeat(8));
            ledger.later = Duration.ofHours(1);
            ledger.poll();
            for (int millis = 900; millis > 0; millis -= 200) {
                Script.tell(decode, stall.apply(millis + 300));
                ledger.poll();
            }
        }

        assertThat(ledger.entries()).map(HistoryEntry::slowSteps).containsExactly(5L, 8L);
        assertThat(ledger.countsOf(ledger.entries().getFirst()).log().slowestFirst())
                .map(step -> step.ops().getFirst().nanos() / 1_000_000)
                .containsExactly(1200L, 1000L, 800L, 600L, 400L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"step-begin 0\n", "begin 0\n"})
    void aRunThatIsKilledInsideAStepOrAnOpSaysSo(String begin) {
        try (Command.Running decode = Script.PLAIN.start(ledger.segments)) {
            Script.tell(decode, STEP + begin);
        }

        assertThat(ledger.entries()).map(HistoryEntry::endedInStep).containsExactly(true);
        assertThat(ledger.poll().history().entry(1).orElseThrow().warnings())
                .containsExactly("a process of w ended inside a step or a hang");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void aRunThatEndsWhileItsRequestsAreStalledSaysSo(int running) {
        try (Command.Running decode = Script.PLAIN.start(ledger.segments)) {
            Script.tell(decode, "key 0 f g 1\nrequests 3 0\nrecord-step 3 0.01\nrequests " + running + " 0\n");
            ledger.poll();
            ledger.later = Duration.ofSeconds(10);
            ledger.poll();
        }

        assertThat(ledger.entries()).map(HistoryEntry::endedInStep).startsWith(running > 0);
    }

    @Test
    void anEntryWhoseCountsAreDamagedIsLeftOutOfAPeriodByName() throws Exception {
        run(STEP);
        run(STEP.repeat(2));
        ledger.poll();
        ledger.close();
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + ledger.state.resolve(Store.FILE));
                Statement statement = database.createStatement()) {
            statement.execute("UPDATE entries SET counts = substr(counts, 1, length(counts) - 6) WHERE id = 1");
        }
        Sum all = ledger.poll().history().period(Selection.ALL);

        assertThat(steps(all.census())).isEqualTo(2);
        assertThat(all.warnings()).containsExactly("entry 1, of w, is damaged on disk and is left out");
    }

    @Test
    void aPeriodCanBeNarrowedToANameThatOnlyItsSumGives() throws Exception {
        run(STEP.repeat(2));
        run(STEP);
        run("workload w kernel\n" + STEP.repeat(4));
        ledger.poll();
        ledger.close();
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + ledger.state.resolve(Store.FILE));
                Statement statement = database.createStatement()) {
            statement.execute("UPDATE entries SET user = 77 WHERE id = 1");
        }
        History history = ledger.poll().history();

        Map.of("w", 1L, "w@uid77", 2L, "w@kernel", 4L)
                .forEach((name, steps) -> assertThat(
                                history.period(Selection.of(Optional.of(name), Optional.empty(), Optional.empty()))
                                        .census()
                                        .workloads())
                        .map(Workload::name, each -> each.steps().steps())
                        .containsExactly(tuple(name, steps)));
    }

    @Test
    void entriesExpireByAgeAndTheCountersStay() throws IOException {
        ledger.limits = new HistoryLimits(Duration.ofMinutes(90), OptionalLong.empty());
        run(STEP);
        ledger.later = Duration.ofMinutes(89);
        assertThat(ledger.entries()).hasSize(1);
        ledger.later = Duration.ofMinutes(91);
        assertThat(ledger.entries()).isEmpty();

        ledger.kill();
        assertThat(ledger.ops("w")).isEqualTo(4);
    }

    @Test
    void pastItsBytesTheOldestEntriesGoAndTheFileShrinks() throws IOException {
        for (int job = 0; job < 12; job++) {
            run("widths 1 4000 1 1 0\n", "TTCENSUS_BUILD=" + job);
        }
        assertThat(ledger.entries()).hasSize(12);
        ledger.close();
        long before = Files.size(ledger.state.resolve(Store.FILE));
        ledger.limits = new HistoryLimits(Duration.ZERO, OptionalLong.of(100_000));

        List<HistoryEntry> left = ledger.entries();
        assertThat(left).hasSizeBetween(2, 10);
        assertThat(left).map(each -> each.build().orElseThrow()).startsWith("11", "10");
        assertThat(ledger.poll().history().reachesBackTo())
                .contains(left.getLast().began());
        assertThat(ledger.ops("w")).isEqualTo(48_000);
        ledger.close();
        assertThat(Files.size(ledger.state.resolve(Store.FILE))).isLessThan(before - 50_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4096})
    void aDamagedDatabaseIsSetAsideAndWhatIsRunningStillCounts(int from) throws IOException {
        run(STEP);
        try (Command.Running decode = Script.PLAIN.start(ledger.segments)) {
            Script.tell(decode, STEP);
            ledger.poll();
            ledger.close();
            byte[] bytes = Files.readAllBytes(ledger.state.resolve(Store.FILE));
            Arrays.fill(bytes, from, bytes.length, (byte) 7);
            Files.write(ledger.state.resolve(Store.FILE), bytes);

            assertThat(ledger.ops("w")).isEqualTo(4);
            assertThat(OptionalFiles.list(ledger.state))
                    .filteredOn(file -> file.toString().matches(".*db\\.corrupt-[-0-9a-f]+"))
                    .singleElement()
                    .satisfies(aside -> assertThat(aside).hasBinaryContent(bytes));
        }
        assertThat(ledger.entries()).map(HistoryEntry::steps).containsExactly(1L);
    }

    @Test
    void aDatabaseOfALaterReleaseIsRefusedByItsVersion() throws IOException {
        ledger.poll();
        ledger.close();
        byte[] bytes = Files.readAllBytes(ledger.state.resolve(Store.FILE));
        int userVersion = 63;
        bytes[userVersion] = 2;
        Files.write(ledger.state.resolve(Store.FILE), bytes);

        assertThatThrownBy(ledger::poll).isInstanceOf(BadInputException.class).hasMessageContaining("version 2");
        assertThat(ledger.state.resolve(Store.FILE)).hasBinaryContent(bytes);
    }

    private void run(String lines, String... variables) {
        Script.PLAIN.run(ledger.segments, lines, variables);
    }

    private Sum period(Instant since, Instant until) {
        return ledger.poll().history().period(new Selection(Optional.empty(), since, until, false));
    }

    private static long steps(Census census) {
        return census.workload("w").orElseThrow().steps().steps();
    }
}
