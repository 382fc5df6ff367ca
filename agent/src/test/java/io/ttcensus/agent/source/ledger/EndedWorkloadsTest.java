package io.ttcensus.agent.source.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.report.ShrunkJson;
import io.ttcensus.agent.rig.PolledLedger;
import io.ttcensus.agent.rig.SavedJson;
import io.ttcensus.bindings.segment.SegmentDirectory;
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
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each job has one row and one step, and room is counted in such jobs. */
class EndedWorkloadsTest {
    private static final String JOB = "key 0 f g 1\nrecord 0.25 4\nrecord-step 2 1\n";
    private static final int SERIES_OF_A_JOB = 100;
    private static final int ENDED_BYTES = 1 << 20;

    private PolledLedger ledger;
    private Path segments;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        ledger = new PolledLedger(folder);
        ledger.capacity = new Capacity(5 * SERIES_OF_A_JOB + 50, _ -> SERIES_OF_A_JOB, 1, 1 << 30, ENDED_BYTES);
        segments = ledger.segments;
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
    void theNewestShrinkTooWhenTheirRowsDoNotFitAndOneThatCouldNeverFitShrinksAlone() {
        for (String name : List.of("a", "b", "c")) {
            Script.PLAIN.run(segments, "widths 1 800 1 1 0\n", "TTCENSUS_WORKLOAD=" + name);
            ledger.poll();
        }
        Script.PLAIN.run(segments, "widths 1 2100 1 1 0\n", "TTCENSUS_WORKLOAD=huge");

        assertThat(shrunk()).containsExactly("huge 2100 ops 0 tokens", "a 800 ops 0 tokens");
        assertThat(ledger.poll().ended().get().whole()).containsExactly("c", "b");
    }

    @Test
    void underANameThatAlwaysHasAProcessUnusedRowsAreMergedAndNoCounterFalls() throws IOException {
        ledger.capacity = new Capacity(1000, _ -> 1, 1, 1 << 30, 120 << 10);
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
                Map<String, Double> now = ledger.counters();
                for (Map.Entry<String, Double> then : before.entrySet()) {
                    assertThat(now.getOrDefault(then.getKey(), Double.MAX_VALUE))
                            .as(then.getKey())
                            .isGreaterThanOrEqualTo(then.getValue());
                }
                assertThat(ledger.poll().census().workload("w").orElseThrow().tallies())
                        .hasSizeLessThanOrEqualTo(60);
                ledger.kill();
                assertThat(ledger.counters()).isEqualTo(now);
                before = now;
            }

            assertThat(before)
                    .containsEntry("ttcensus_workload_descriptors_total[w]", 244.0)
                    .containsEntry("ttcensus_family_rearms_total[w, f]", 200.0)
                    .containsEntry("ttcensus_descriptors_total[w, f, g, 1]", 44.0)
                    .containsKey("ttcensus_descriptors_total[w, f, earlier-rows, ]");
            assertThat(ledger.everything().workload("w").orElseThrow().rows()).hasSize(201);
            assertThat(SavedJson.of(new Report(ledger.poll().census(), Origin.UNKNOWN), false))
                    .contains("earlier-rows");
        }
    }

    @Test
    void aKillDoesNotBringBackAWorkloadThatHasExpired() throws IOException {
        end("old");
        ledger.later = Duration.ofMinutes(121);
        end("new");
        ledger.kill();

        assertThat(ledger.poll().ended().get().whole()).containsExactly("new");
    }

    @Test
    void endingsOutliveAKill() throws IOException {
        end("a", "b", "c", "d", "e", "f", "g");
        Snapshot served = ledger.poll();

        assertThat(segments).isEmptyDirectory();
        ledger.kill();
        assertThat(ledger.poll().census()).isEqualTo(served.census());
        assertThat(ledger.poll().ended().get()).isEqualTo(served.ended().get());
    }

    @Test
    void aRunningProcessOutlivesAKillAndTheLossOfItsSegment() throws IOException {
        try (Command.Running running = Script.PLAIN.start(segments)) {
            Script.tell(running, JOB);
            ledger.poll();
        }
        Files.delete(segments.resolve(
                new SegmentDirectory(segments).list().iterator().next()));
        ledger.kill();

        assertThat(ledger.poll().census().workload("w").orElseThrow().total().ops())
                .isEqualTo(4);
    }

    @Test
    void theTotalsOfANameThatComesBackGoOnAndAKillChangesNoCounter() throws IOException {
        end("a", "b", "c", "d", "e", "f", "a");
        Map<String, Double> served = ledger.counters();
        assertThat(served)
                .containsEntry("ttcensus_tokens_total[a]", 4.0)
                .containsEntry("ttcensus_workload_descriptors_total[a]", 8.0);

        ledger.kill();
        assertThat(ledger.counters()).isEqualTo(served);
    }

    @Test
    void afterARebootWhatWasCountedIsNotCountedAgain() throws IOException {
        Script.PLAIN.run(segments, JOB);
        Path segment = segments.resolve(
                new SegmentDirectory(segments).list().iterator().next());
        byte[] bytes = Files.readAllBytes(segment);
        ledger.poll();
        Files.write(segment, bytes);
        ledger.boot = "second";
        ledger.kill();

        assertThat(ledger.poll().census()).isEqualTo(Census.EMPTY);
    }

    @Test
    void aStateWithMoreThanFitsIsShrunkAsItIsRead() {
        end("a", "b", "c", "d", "e");
        stop();
        ledger.capacity = new Capacity(0, _ -> SERIES_OF_A_JOB, 1, 1 << 30, ENDED_BYTES);

        assertThat(ledger.poll().ended().get().whole()).containsExactly("e", "d", "c");
        assertThat(shrunk()).containsExactly("b 4 ops 2 tokens", "a 4 ops 2 tokens");
    }

    @Test
    void totalsExpireLikeWholeWorkloads() {
        end("a", "b", "c", "d", "e", "f");
        ledger.later = Duration.ofMinutes(119);
        assertThat(shrunk()).hasSize(1);
        ledger.later = Duration.ofMinutes(121);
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
        ledger.kill();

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
    void pastTheirNumberTheOldestTotalsAreForgottenAndCounted() throws IOException {
        ledger.capacity = new Capacity(0, _ -> 1, 1, 1 << 30, ENDED_BYTES);
        for (int process = 0; process < 5; process++) {
            Script.PLAIN.run(
                    segments,
                    IntStream.range(202 * process, 202 * (process + 1))
                            .mapToObj(job -> "workload job-" + job + " NULL\nstep 1\n")
                            .collect(Collectors.joining()));
        }
        ledger.poll();
        ledger.kill();

        Snapshot.Ended ended = ledger.poll().ended().get();
        assertThat(ended.forgotten()).isEqualTo(7);
        assertThat(ended.shrunk())
                .hasSize(1000)
                .last()
                .extracting(Workload::name)
                .isEqualTo("job-7");
        assertThat(ledger.entries()).hasSize(1010);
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
}
