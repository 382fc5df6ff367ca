package io.ttcensus.agent.source.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.ttcensus.agent.rig.PolledLedger;
import io.ttcensus.bindings.segment.BadSegmentException.Reason;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.StepLines;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
    private static final String FIVE = "key 0 f g 1\nrecord 1 5\n";

    private PolledLedger ledger;
    private Path segments;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        ledger = new PolledLedger(folder);
        segments = ledger.segments;
    }

    @AfterEach
    void stop() {
        ledger.close();
    }

    @Test
    void processesOfOneWorkloadMergeAndEndedOnesAreRemoved() throws Exception {
        try (Command.Running running = Script.PLAIN.start(segments)) {
            Script.tell(running, FIVE);
            Script.PLAIN.run(segments, FIVE);
            Script.PLAIN.run(segments, "workload w kernel\n" + FIVE);

            assertThat(ledger.poll().census().workloads())
                    .map(each -> each.name() + " " + each.total().ops())
                    .containsExactly("w 10", "w@kernel 5");
            assertThat(names()).hasSize(1);
        }
        assertThat(ops()).isEqualTo(10);
        assertThat(names()).isEmpty();
    }

    @Test
    void aSegmentThatIsStillThereAfterItsFoldIsNotCountedAgain() throws Exception {
        Script.PLAIN.run(segments, FIVE);
        Path segment = only();
        byte[] bytes = Files.readAllBytes(segment);
        assertThat(ops()).isEqualTo(5);

        Files.write(segment, bytes);
        restart();
        assertThat(ops()).isEqualTo(5);
    }

    @Test
    void aSegmentWhoseNameIsRemovedIsReadUntilItsWriterEnds() throws Exception {
        try (Command.Running running = Script.PLAIN.start(segments)) {
            Script.tell(running, FIVE);
            ledger.poll();
            Command.of("rm", "-r", segments).run().succeeded();
            Script.tell(running, FIVE);
            assertThat(ops()).isEqualTo(10);
        }
        Script.PLAIN.run(segments, FIVE);
        assertThat(ops()).isEqualTo(15);
    }

    @Test
    void aSegmentThatVanishesWhileTheAgentIsDownIsFoldedAtItsLastValues() throws Exception {
        try (Command.Running running = Script.PLAIN.start(segments)) {
            Script.tell(running, FIVE);
            ledger.poll();
        }
        Files.delete(only());
        restart();

        assertThat(ops()).isEqualTo(5);
    }

    @Test
    void badFilesAreCountedOnceAndLeftAloneWhileTheRestIsServed() throws Exception {
        Script.PLAIN.run(segments, FIVE);
        edit(only(), file -> file.setLength(3000));
        Set<String> before = names();
        Script.PLAIN.run(segments, FIVE);
        edit(
                segments.resolve(names().stream()
                        .filter(name -> !before.contains(name))
                        .findFirst()
                        .orElseThrow()),
                file -> {
                    file.seek(128);
                    file.writeLong(-1);
                });
        Files.writeString(segments.resolve("notes.txt"), "this is no segment");
        Script.PLAIN.run(segments, FIVE);

        ledger.poll();
        restart();
        assertThat(ops()).isEqualTo(5);
        assertThat(ledger.poll().skipped())
                .contains(entry(Reason.TRUNCATED, 1L), entry(Reason.CORRUPT, 1L), entry(Reason.FOREIGN, 1L));
        assertThat(names()).hasSize(3);
    }

    @Test
    void aSegmentWhoseCountersFallKeepsItsLastValues() throws Exception {
        try (Command.Running running = Script.PLAIN.start(segments)) {
            Script.tell(running, FIVE);
            byte[] earlier = Files.readAllBytes(only());
            Script.tell(running, FIVE);
            ledger.poll();
            edit(only(), file -> file.write(earlier, 0, 4096));

            assertThat(ops()).isEqualTo(10);
            assertThat(ledger.poll().skipped()).containsEntry(Reason.CORRUPT, 1L);
        }
    }

    @Test
    void aRebootStartsEveryCounterAtZero() {
        Script.PLAIN.run(segments, FIVE);
        ledger.poll();
        ledger.boot = "second";
        restart();

        assertThat(ledger.poll().census()).isEqualTo(Census.EMPTY);
    }

    @Test
    void aSecondAgentOnTheSameFolderIsRefused() throws IOException {
        ledger.poll();

        assertThatThrownBy(new PolledLedger(segments.getParent())::poll)
                .hasMessageContaining("another ttcensus agent is using it");
    }

    @Test
    void theRecentWindowForgetsWhatIsOlder() {
        try (Command.Running running = Script.PLAIN.start(segments)) {
            Script.tell(running, FIVE);
            assertThat(recentOps()).isEqualTo(5);
            ledger.later = Duration.ofMinutes(4);
            assertThat(recentOps()).isEqualTo(5);
            Script.tell(running, "record 1 2\n");
            assertThat(recentOps()).isEqualTo(7);
            ledger.later = Duration.ofSeconds(311);
            assertThat(recentOps()).isEqualTo(2);
            assertThat(ops()).isEqualTo(7);
        }
    }

    @Test
    void afterARestartTheRecentWindowIsAsLongAsItsCountsAndHasOnlyTheirSlowSteps() {
        String usual = StepLines.step(10, "0 f 10");
        Script.PLAIN.run(segments, usual.repeat(20) + StepLines.step(500, "0 f 500"));
        assertThat(recentOps()).isEqualTo(21);
        assertThat(ledger.recentSeconds()).isEqualTo(300);
        try (Command.Running running = Script.PLAIN.start(segments)) {
            Script.tell(running, usual.repeat(7));
            restart();
            ledger.later = Duration.ofSeconds(30);
            assertThat(recentOps()).isZero();
            Script.tell(running, usual.repeat(3));
            ledger.later = Duration.ofSeconds(130);

            Workload recent = ledger.poll().recent().workload("w").orElseThrow();
            assertThat(recent.steps().steps()).isEqualTo(3);
            assertThat(recent.log().slowestFirst()).isEmpty();
            assertThat(ledger.recentSeconds()).isBetween(100.0, 200.0);
            ledger.later = Duration.ofMinutes(10);
            assertThat(recentOps()).isZero();
            assertThat(ledger.recentSeconds()).isEqualTo(300);
        }
    }

    @Test
    void countsOfUnknownAgeAreNotRecent() {
        Script.PLAIN.run(segments, FIVE);
        ledger.later = Duration.ofHours(1);

        assertThat(recentOps()).isZero();
        assertThat(ops()).isEqualTo(5);
    }

    @Test
    void aWorkloadLongGoneExpiresEvenAcrossARestartAndOneThatOnlyIdlesDoesNot() {
        try (Command.Running idle = Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=idle")) {
            Script.tell(idle, FIVE);
            Script.PLAIN.run(segments, FIVE);
            assertThat(namesAfter(0, 0, 119)).containsExactly("idle", "w");

            Script.PLAIN.run(segments, FIVE);
            assertThat(namesAfter(120, 239)).containsExactly("idle", "w");
            restart();
            assertThat(namesAfter(241)).containsExactly("idle");

            Script.PLAIN.run(segments, FIVE);
            assertThat(ops()).isEqualTo(5);
        }
    }

    /** Polls at each of these minutes, and returns the workloads of the last. */
    private List<String> namesAfter(int... minutes) {
        Census census = Census.EMPTY;
        for (int minute : minutes) {
            ledger.later = Duration.ofMinutes(minute);
            census = ledger.poll().census();
        }
        return census.workloads().stream().map(Workload::name).toList();
    }

    private interface Edit {
        void apply(RandomAccessFile file) throws IOException;
    }

    private static void edit(Path path, Edit edit) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            edit.apply(file);
        }
    }

    private void restart() {
        ledger.close();
    }

    private long ops() {
        return ledger.poll().census().workload("w").orElseThrow().total().ops();
    }

    private long recentOps() {
        return ledger.poll().recent().workload("w").orElseThrow().total().ops();
    }

    private Set<String> names() throws IOException {
        return new SegmentDirectory(segments).list();
    }

    private Path only() throws IOException {
        return segments.resolve(names().iterator().next());
    }
}
