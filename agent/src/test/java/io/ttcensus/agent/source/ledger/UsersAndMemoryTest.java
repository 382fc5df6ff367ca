package io.ttcensus.agent.source.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.rig.Capacities;
import io.ttcensus.agent.rig.PolledLedger;
import io.ttcensus.agent.source.history.HeapSize;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsersAndMemoryTest {
    private static final String FIVE = "key 0 f g 1\nrecord 1 5\nstep 1\n";
    private static final String WIDE = "widths 1 2000 1 1 0\nstep 1\n";

    private final List<Command.Running> writers = new ArrayList<>();
    private PolledLedger ledger;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        ledger = new PolledLedger(folder).withinThisHour();
    }

    @AfterEach
    void stop() {
        writers.forEach(Command.Running::close);
        ledger.close();
    }

    @Test
    void whileOneUserRunsUnderANameAnothersCountsAreApartAndKeepTheirName() throws IOException {
        Command.Running first = start(1001, "w", FIVE);
        Command.Running second = start(1002, "w", FIVE.repeat(2));
        assertThat(shown()).containsExactly("w 5", "w@uid1002 10");

        first.finish();
        ledger.poll();
        ledger.kill();
        Script.tell(second, FIVE + "workload w-prefill NULL\n" + FIVE);
        start(1002, "w", FIVE).finish();
        start(1001, "w", FIVE).finish();
        second.finish();

        assertThat(shown()).containsExactly("w 10", "w@uid1002 20", "w-prefill@uid1002 5");
        assertThat(ledger.poll().census().workloads().getLast().id().role()).isEqualTo(WorkloadId.Role.PREFILL);
        assertThat(ledger.entries())
                .map(HistoryEntry::workload, each -> each.user().orElseThrow(), HistoryEntry::steps)
                .containsExactlyInAnyOrder(
                        tuple("w", 1001L, 1L),
                        tuple("w", 1001L, 1L),
                        tuple("w@uid1002", 1002L, 4L),
                        tuple("w-prefill@uid1002", 1002L, 1L));
    }

    @Test
    void aLateAgentTellsWhoRanAtTheSameTime() throws IOException {
        Command.Running first = start(1001, "w", FIVE);
        start(1002, "w", FIVE.repeat(2)).finish();
        first.send("step 1\n").finish();

        assertThat(shown()).containsExactly("w 5", "w@uid1002 10");
    }

    @Test
    void nobodyCanAddToAnotherUsersWorkloadByTakingItsShownName() throws IOException {
        start(1001, "w", FIVE);
        start(1002, "w", FIVE);
        start(1003, "w@uid1002", FIVE);
        start(1003, "w-prefill", FIVE);

        assertThat(shown()).containsExactly("w 5", "w@uid1002 5", "w@uid1002@uid1003 5", "w-prefill@uid1003 5");
    }

    @Test
    void aNameThatIsFreeGoesToTheNextUserAndTheHistoryKeepsThemApart() throws IOException {
        start(1001, "w", FIVE).finish();
        ledger.poll();
        start(1002, "w", FIVE.repeat(2)).finish();

        assertThat(shown()).containsExactly("w 15");
        assertThat(ledger.everything().workloads())
                .map(each -> each.name() + " " + each.total().ops())
                .containsExactly("w@uid1001 5", "w 10");
    }

    @Test
    void oneUsersJobsCannotPushAnothersDecodeOut() throws Exception {
        for (int job = 0; job < 6; job++) {
            start(1002, "job-" + job, "widths 1 1000 1 1 0\n");
        }
        ledger.capacity = Capacities.of(Integer.MAX_VALUE, 5 * bytesOfOne());
        assertThat(ledger.poll().waitingSegments()).isOne();
        start(1001, "decode", WIDE);

        assertThat(shown()).contains("decode 2000").hasSize(4);
    }

    @Test
    void aWorkloadThatIsNotReadIsLeftOutNeverIdleAndWholeOnceThereIsRoom() throws Exception {
        start(-1, "w", FIVE).finish();
        ledger.poll();
        ledger.close();
        Command.Running other = start(-1, "other", WIDE);
        ledger.capacity = Capacities.of(Integer.MAX_VALUE, bytesOfOne() * 19 / 10);
        Command.Running growing = start(-1, "w", FIVE);
        assertThat(shown()).containsExactly("w 10", "other 2000");
        Script.tell(growing, WIDE + "widths 2001 10 1 1 0\n");
        start(-1, "small", FIVE).finish();

        for (int start = 0; start < 2; start++) {
            ledger.poll();
            ledger.later = ledger.later.plusSeconds(10);
            Snapshot snapshot = ledger.poll();
            assertThat(shown()).containsExactly("other 2000", "small 5");
            assertThat(snapshot.activities()).containsOnlyKeys("other", "small");
            assertThat(snapshot.unread()).isEqualTo(Map.of("w", 1L));
            assertThat(snapshot.skipped()).containsEntry(BadSegmentException.Reason.TOO_LARGE, 1L);
            assertThat(snapshot.warnings()).first().asString().contains("left out: w.", "-Xmx");
            ledger.kill();
        }
        other.finish();
        ledger.poll();
        ledger.poll();
        assertThat(shown()).containsExactly("w 2020", "other 2000", "small 5");
        assertThat(ledger.poll().warnings()).isEmpty();
    }

    @Test
    void timelinesThatDoNotFitAreLeftOutAndTheRowsAreServed() throws Exception {
        start(-1, "w", "key 0 f g 1\nrepeat 6 2\nrecord 1e-6 20000\nrecord-step 1 1\n");
        ledger.capacity = Capacities.of(Integer.MAX_VALUE, bytesOfOne() + 100_000);

        Snapshot snapshot = ledger.poll();
        assertThat(shown()).containsExactly("w 120000");
        assertThat(snapshot.census().workloads().getFirst().log().records())
                .isNotEmpty()
                .allMatch(step -> step.ops().isEmpty());
        assertThat(snapshot.warnings()).singleElement().asString().contains("timelines of w");
    }

    @Test
    void everNewFamiliesUnderARunningNameLeaveTheHeapAndAreWholeInTheHistory() throws IOException {
        ledger.capacity = new Capacity(1000, _ -> 1, 1, 1 << 30, 1 << 20);
        start(-1, "w", FIVE);
        for (int job = 0; job < 10; job++) {
            start(
                            -1,
                            "w",
                            IntStream.range(40 * job, 40 * job + 40)
                                    .mapToObj("key 0 family-%d g 1\nrecord 1 1\n"::formatted)
                                    .collect(Collectors.joining()))
                    .finish();
            assertThat(HeapSize.of(ledger.poll().census())).isLessThan(1 << 20);
            assertThat(ledger.ops("w")).isEqualTo(5 + 40 * (job + 1));
        }

        assertThat(ledger.everything().workload("w").orElseThrow().rows()).hasSize(401);
        assertThat(ledger.entries()).isNotEmpty();
    }

    @Test
    void aPeriodThatTheHeapCannotHoldIsRefusedWithARemedy() throws Exception {
        for (int job = 0; job < 8; job++) {
            start(-1, "job-" + job, WIDE).finish();
        }
        ledger.capacity = new Capacity(0, _ -> 1, 1, 2 * bytesOfOne(), 0);

        assertThatThrownBy(ledger::everything).hasMessageContaining("choose a shorter period or one workload");
        assertThat(ledger.countsOf(ledger.entries().getFirst()).rows()).hasSize(2000);
    }

    private long bytesOfOne() throws Exception {
        try (SegmentFile one = new SegmentDirectory(ledger.segments)
                .open(ledger.names().iterator().next())) {
            return HeapSize.of(one.outline());
        }
    }

    /** A segment's user is its file's owner. With -1 that stays the test's own. */
    private Command.Running start(int user, String workload, String lines) throws IOException {
        Set<String> before = ledger.names();
        Command.Running writer = Script.PLAIN.start(ledger.segments, "TTCENSUS_WORKLOAD=" + workload);
        writers.add(writer);
        Script.tell(writer, lines);
        for (String name : ledger.names()) {
            if (user >= 0 && !before.contains(name)) {
                assumeTrue(
                        Command.of("chown", user, ledger.segments.resolve(name))
                                        .run()
                                        .status()
                                == 0,
                        "only root may act as two users");
            }
        }
        return writer;
    }

    private List<String> shown() {
        return ledger.poll().census().workloads().stream()
                .map(each -> each.name() + " " + each.total().ops())
                .toList();
    }
}
