package io.ttcensus.agent.source.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.ttcensus.agent.export.Metric;
import io.ttcensus.agent.export.Series;
import io.ttcensus.agent.export.SnapshotSeries;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.report.ShrunkJson;
import io.ttcensus.agent.rig.Capacities;
import io.ttcensus.agent.rig.SavedJson;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.BadSegmentException.Reason;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each job has one row and one step, and room is counted in such jobs. */
class EndedWorkloadsTest {
    private static final String JOB = "key 0 f g 1\nrecord 0.25 4\nrecord-step 2 1\n";
    private static final int SERIES_OF_A_JOB = 100;
    private static final int MAX_CHIP_ROWS = 100;

    @TempDir
    Path segments;

    @TempDir
    Path state;

    @TempDir
    Path killed;

    private Capacity capacity = new Capacity(5 * SERIES_OF_A_JOB + 50, _ -> SERIES_OF_A_JOB, 1, 1 << 30, MAX_CHIP_ROWS);
    private Duration later = Duration.ZERO;
    private String boot = "first";
    private Ledger ledger;

    @BeforeEach
    void start() {
        Ledger.Time time = new Ledger.Time(
                () -> System.nanoTime() + later.toNanos(), () -> Instant.now().plus(later), boot);
        ledger = new Ledger(
                new Folders(segments, Optional.of(state)), Duration.ofMinutes(5), Duration.ofHours(2), capacity, time);
        ledger.poll();
    }

    @AfterEach
    void stop() {
        ledger.close();
    }

    @Test
    void onlyPastTheCapDoTheyShrinkTheOneThatEndedFirstAtTheFront() {
        end("a", "b", "c", "d", "e", "a");
        assertThat(shrunk()).isEmpty();

        end("f", "g");
        assertThat(ledger.poll().ended().get().whole()).containsExactly("g", "f", "a", "e", "d");
        assertThat(shrunk()).containsExactly("c 4 ops 2 tokens", "b 4 ops 2 tokens");
    }

    @Test
    void aNameWithAProcessIsNeverShrunkHoweverOld() {
        end("live");
        try (Command.Running running = Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=live")) {
            Script.tell(running, JOB);
            end("a", "b", "c", "d", "e", "f");

            assertThat(ledger.poll()
                            .census()
                            .workload("live")
                            .orElseThrow()
                            .total()
                            .ops())
                    .isEqualTo(8);
            assertThat(shrunk()).containsExactly("a 4 ops 2 tokens");
        }
    }

    @Test
    void theNewestShrinkTooWhenTheirCellsDoNotFitAndOneThatCouldNeverFitShrinksAlone() {
        for (String name : List.of("a", "b", "c")) {
            Script.PLAIN.run(segments, "widths 1 40 1 1 0\n", "TTCENSUS_WORKLOAD=" + name);
            ledger.poll();
        }
        Script.PLAIN.run(segments, "widths 1 101 1 1 0\n", "TTCENSUS_WORKLOAD=huge");

        assertThat(shrunk()).containsExactly("huge 101 ops 0 tokens", "a 40 ops 0 tokens");
        assertThat(ledger.poll().ended().get().whole()).containsExactly("c", "b");
    }

    @Test
    void underANameThatAlwaysHasAProcessUnusedRowsAreMergedAndNoCounterFalls() throws IOException {
        try (Command.Running running = Script.PLAIN.start(segments)) {
            Script.tell(running, JOB);
            Map<String, Double> before = Map.of();
            for (int job = 0; job < 10; job++) {
                StringBuilder script = new StringBuilder(JOB);
                for (int row = 0; row < 20; row++) {
                    script.append(
                            "key 0 f g %d\nrecord 0.5 1\nbegin 0\nrearm 0\nend 0\n".formatted(2 + 20 * job + row));
                }
                Script.PLAIN.run(segments, script.toString());
                Map<String, Double> now = counters();
                for (Map.Entry<String, Double> then : before.entrySet()) {
                    assertThat(now.getOrDefault(then.getKey(), Double.MAX_VALUE))
                            .as(then.getKey())
                            .isGreaterThanOrEqualTo(then.getValue());
                }
                assertThat(ledger.poll().census().workload("w").orElseThrow().tallies())
                        .hasSizeLessThanOrEqualTo(MAX_CHIP_ROWS / 2);
                kill();
                assertThat(counters()).isEqualTo(now);
                before = now;
            }

            assertThat(before)
                    .containsEntry("ttcensus_workload_descriptors_total[w]", 244.0)
                    .containsEntry("ttcensus_family_rearms_total[w, f]", 200.0)
                    .containsEntry("ttcensus_descriptors_total[w, f, g, 1]", 44.0)
                    .containsEntry("ttcensus_descriptors_total[w, f, earlier-rows, ]", 180.0);
            assertThat(SavedJson.of(new Report(ledger.poll().census(), Origin.UNKNOWN), false))
                    .contains("earlier-rows");
        }
    }

    @Test
    void aKillDoesNotBringBackAWorkloadThatHasExpired() throws IOException {
        end("old");
        later = Duration.ofMinutes(121);
        end("new");
        kill();

        assertThat(ledger.poll().ended().get().whole()).containsExactly("new");
    }

    @Test
    void anEndingLeavesTheStateFileAloneAndOutlivesAKill() throws IOException {
        byte[] before = Files.readAllBytes(state.resolve("state.json"));
        end("a", "b", "c", "d", "e", "f", "g");
        Snapshot served = ledger.poll();

        assertThat(state.resolve("state.json")).hasBinaryContent(before);
        assertThat(segments).isEmptyDirectory();
        kill();
        assertThat(ledger.poll().census()).isEqualTo(served.census());
        assertThat(ledger.poll().ended().get()).isEqualTo(served.ended().get());
    }

    @Test
    void aProcessThatBeganSinceTheStateFileOutlivesAKillAndTheLossOfItsSegment() throws IOException {
        try (Command.Running running = Script.PLAIN.start(segments)) {
            Script.tell(running, JOB);
            ledger.poll();
        }
        Files.delete(segments.resolve(
                new SegmentDirectory(segments).list().iterator().next()));
        kill();

        assertThat(ledger.poll().census().workload("w").orElseThrow().total().ops())
                .isEqualTo(4);
    }

    @Test
    void theTotalsOfANameThatComesBackGoOnAndAKillChangesNoCounter() throws IOException {
        end("a", "b", "c", "d", "e", "f", "a");
        Map<String, Double> served = counters();
        assertThat(served)
                .containsEntry("ttcensus_tokens_total[a]", 4.0)
                .containsEntry("ttcensus_workload_descriptors_total[a]", 8.0);

        kill();
        assertThat(counters()).isEqualTo(served);
    }

    @Test
    void aJournalThatACrashLeftBesideANewerStateIsNotCountedAgain() throws IOException {
        end("a");
        Path part = state.resolve("journal/000000000.json");
        byte[] bytes = Files.readAllBytes(part);
        stop();
        Files.write(part, bytes);
        Files.writeString(
                state.resolve("state.json"),
                Files.readString(state.resolve("state.json"))
                        .replaceFirst("\"tombstones\":\\[[^]]*]", "\"tombstones\":[]"));
        start();

        assertThat(counters()).containsEntry("ttcensus_tokens_total[a]", 2.0);
    }

    @Test
    void aCorruptPartOfTheJournalIsSetAsideAloneAndOneFromALaterReleaseIsRefused() throws IOException {
        end("a", "b");
        Files.writeString(state.resolve("journal/000000000.json"), "torn");
        kill();
        assertThat(ledger.poll().ended().get().whole()).containsExactly("b");
        assertThat(state).isDirectoryContaining("glob:**/journal.corrupt-*");

        Files.writeString(state.resolve("journal/000000000.json"), "{\"formatVersion\": 2}");
        assertThatThrownBy(this::kill).isInstanceOf(BadInputException.class).hasMessageContaining("version 2");
    }

    @Test
    void afterARebootWhatTheJournalHadCountedIsNotCountedAgain() throws IOException {
        Script.PLAIN.run(segments, JOB);
        Path segment = segments.resolve(
                new SegmentDirectory(segments).list().iterator().next());
        byte[] bytes = Files.readAllBytes(segment);
        ledger.poll();
        Files.write(segment, bytes);
        boot = "second";
        kill();

        assertThat(ledger.poll().census()).isEqualTo(Census.EMPTY);
    }

    @Test
    void aStateWithMoreThanFitsIsShrunkAsItIsRead() {
        end("a", "b", "c", "d", "e");
        stop();
        capacity = new Capacity(0, _ -> SERIES_OF_A_JOB, 1, 1 << 30, MAX_CHIP_ROWS);
        start();

        assertThat(ledger.poll().ended().get().whole()).containsExactly("e", "d", "c");
        assertThat(shrunk()).containsExactly("b 4 ops 2 tokens", "a 4 ops 2 tokens");
    }

    @Test
    void totalsExpireLikeWholeWorkloads() {
        end("a", "b", "c", "d", "e", "f");
        later = Duration.ofMinutes(119);
        assertThat(shrunk()).hasSize(1);
        later = Duration.ofMinutes(121);
        assertThat(shrunk()).isEmpty();
    }

    @Test
    void aSlowStepOutlivesItsRowsWithItsOps() throws IOException {
        String step = "key 0 f g 1\nrecord %1$s 1\nrecord-step 1 %1$s\n";
        Script.PLAIN.run(
                segments,
                step.formatted("0.02").repeat(40)
                        + step.formatted("0.9")
                        + step.formatted("0.02").repeat(40));
        end("a", "b", "c", "d", "e", "f");
        kill();

        Snapshot snapshot = ledger.poll();
        Report report = new Report(snapshot.census(), Origin.UNKNOWN)
                .withShrunk(snapshot.ended().get().shrunk());
        assertThat(snapshot.census().workload("w")).isEmpty();
        assertThat(report.census().workload("w").orElseThrow().log().slowestFirst())
                .singleElement()
                .satisfies(slow -> assertThat(slow.ops()).map(StepOps.Op::nanos).containsExactly(900_000_000L));
        assertThat(ReportJson.read(new StringReader(SavedJson.of(report, false)), "saved")
                        .shrunk())
                .map(ShrunkJson::name, ShrunkJson::ops)
                .containsExactly(tuple("a", 4L), tuple("w", 81L));
    }

    @Test
    void aSegmentThatTheHeapHasNoRoomForIsRefusedAloneAndReadOnceThereIsRoom() throws IOException, BadSegmentException {
        String wide = IntStream.rangeClosed(1, 2000)
                .mapToObj("key 0 f g %d\nrecord 1 1\n"::formatted)
                .collect(Collectors.joining());
        stop();
        Script.PLAIN.run(killed, wide);
        SegmentDirectory measured = new SegmentDirectory(killed);
        try (SegmentFile one = measured.open(measured.list().iterator().next())) {
            capacity = Capacities.of(Integer.MAX_VALUE, one.usedBytes() * 3 / 2);
        }
        start();
        try (Command.Running second = Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=second")) {
            try (Command.Running first = Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=first")) {
                Script.tell(first, wide);
                Script.tell(second, wide + "key 0 f g 2001\nrecord 1 1\n");
                end("small");

                assertThat(ledger.poll().census().workloads())
                        .map(Workload::name)
                        .containsExactly("first", "small");
                assertThat(ledger.poll().skipped()).containsEntry(Reason.TOO_LARGE, 1L);
                assertThat(ledger.poll().waitingSegments()).isOne();
            }
            ledger.poll();
            ledger.poll();
            assertThat(ledger.poll().census().workloads())
                    .map(each -> each.total().ops())
                    .containsExactly(2000L, 4L, 2001L);
        }
        assertThat(ledger.poll().waitingSegments()).isZero();
    }

    private void end(String... names) {
        for (String name : names) {
            Script.PLAIN.run(segments, JOB, "TTCENSUS_WORKLOAD=" + name);
            ledger.poll();
        }
    }

    private List<String> shrunk() {
        return ledger.poll().ended().get().shrunk().stream()
                .map(each -> each.name() + " " + each.total().ops() + " ops "
                        + each.steps().tokens() + " tokens")
                .toList();
    }

    private Map<String, Double> counters() {
        return SnapshotSeries.of(ledger.poll(), List.of(), List.of(), Integer.MAX_VALUE).series().stream()
                .filter(series -> series.metric().kind() == Metric.Kind.COUNTER)
                .collect(Collectors.toMap(series -> series.metric().name() + series.labelValues(), Series::value));
    }

    /** The next agent finds the state as it was before this one closed. */
    private void kill() throws IOException {
        Path copy = Files.createTempDirectory(killed, "state");
        try (Stream<Path> files = Files.walk(state)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, copy.resolve(state.relativize(file)));
            }
        }
        stop();
        state = copy;
        start();
    }
}
