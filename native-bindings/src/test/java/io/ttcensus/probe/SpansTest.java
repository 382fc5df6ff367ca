package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Scale;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpansTest extends EachBuild {
    @Test
    void theStopwatchLiesBetweenTheKernelsClockReadJustInsideAndJustOutside() {
        String[] bounds = run("key 0 f g 1\nstopwatch 1500 100\n").getFirst().split(" ");

        // A read between two of the kernel's is within 20 ns of it.
        double slack = 1500 * 2 * 20e-9;
        assertThat(workload().total().time().seconds())
                .isBetween(Double.parseDouble(bounds[0]) - slack, Double.parseDouble(bounds[1]) + slack);
    }

    @Test
    void aSpanEndsOnceOnAnyThreadAsCleanRecoveredOrFailed() {
        run("""
                end 9
                key 0 f g 1
                begin 0
                begin 1
                begin 2
                rearm 1
                rearm 1
                rearm 2
                sleep 0.01
                end-elsewhere 0
                end 1
                fail 2
                end 0
                fail 1
                end 2
                raw-key 9999999
                begin 3
                end 3
                """);

        Tally total = workload().total();
        assertThat(List.of(total.ops(), total.recoveredOps(), total.rearms(), total.failedOps()))
                .containsExactly(1L, 1L, 3L, 1L);
        assertThat(total.time().seconds()).isGreaterThan(0.01);
        assertThat(total.recoveredTime().seconds()).isGreaterThan(0.01);
        assertThat(workload().replays().latest())
                .map(incident -> incident.failed() + " " + incident.rearms())
                .containsExactly("false 2", "true 1");
    }

    @Test
    void moreOpenSpansThanMarksAreStillTimed() {
        String begins = IntStream.range(0, 60).mapToObj("begin %d\n"::formatted).collect(Collectors.joining());
        run("key 0 f g 1\n" + begins + begins.replace("begin", "end"));

        assertThat(rows()).containsExactly("f/g/1 60");
    }

    @Test
    void onlyTheLatestReplaysAreKeptInFull() {
        run("key 0 f g 1\nrecovered 1 1 100\nrecovered 2 1 256\n");

        assertThat(workload().replays().latest())
                .hasSize(256)
                .allMatch(incident -> incident.time().seconds() == 2);
    }

    @Test
    void noPredecessorIsNamedWhenAnUnrecordedDescriptorCameBetween() {
        run(
                "key 0 f g 1\nrecord 1 1\nkey 0 hidden g 1\nrecord 1 1\nkey 0 f g 1\nrecovered 1 1 1\n",
                "TTCENSUS_FAMILY=f");

        assertThat(workload().total().recoveredOps()).isEqualTo(1);
        assertThat(workload().replays().causes()).isEmpty();
    }

    @Test
    void submitOwnsTheLoopAndItsLimit() {
        List<String> calls = run("key 0 f g 1\nsubmit d 2\nsubmit rrd 2\nsubmit rrr 2\nsubmit f 2\nsubmit x 2\n");

        assertThat(String.join(" ", calls).replace("submit 1", "S").replace("rearm", "R"))
                .isEqualTo("S 0 S R S R S 0 S R S R S 1 S -1 S R -1");
        Tally total = workload().total();
        assertThat(List.of(total.ops(), total.recoveredOps(), total.rearms(), total.failedOps()))
                .containsExactly(1L, 1L, 5L, 3L);
    }

    @Test
    void submitBatchesListedFamiliesWhetherOrNotTheProbeRecords() {
        String lines = "key 0 eltwise add 1\nsubmit d 0\nkey 0 gdn conv 1\nsubmit d 0\n";
        for (String disable : List.of("1", "0")) {
            assertThat(run(
                            lines,
                            "PN_TT_ONCARD_BATCH=4",
                            "PN_TT_ONCARD_BATCH_FAMILY=eltwise",
                            "TTCENSUS_DISABLE=" + disable))
                    .containsExactly("submit 4", "0", "submit 1", "0");
        }

        assertThat(rows()).containsExactly("eltwise/add/1 0", "gdn/conv/1 1");
        assertThat(workload().rows().getFirst().atDepth(4).ops()).isEqualTo(1);
    }

    @Test
    void timeOutsideDescriptorsIsWhatNoBracketCoversEvenWhenTheyOverlap() {
        run("""
                key 0 outer g 1
                step 1
                sleep 0.02
                begin 0
                key 1 inner g 1
                begin 1
                sleep 0.02
                end-elsewhere 1
                end 0
                step 3
                """);

        Steps steps = workload().steps();
        assertThat(List.of(steps.steps(), steps.tokens(), steps.timedTokens())).containsExactly(2L, 4L, 3L);
        assertThat(steps.examinedTime()).isEqualTo(steps.time());
        assertThat(steps.time().minus(steps.outsideTime()))
                .isEqualTo(Family.in(workload(), "outer").orElseThrow().total().time());
    }

    @Test
    void aStepWithMoreDescriptorsThanAreRememberedIsTimedButNotExamined() {
        run("key 0 f g 1\nstep 1\nthreads 1 9000 0\nstep 1\n");

        assertThat(workload().steps().timedTokens()).isEqualTo(1);
        assertThat(workload().steps().examinedTime()).isEqualTo(Elapsed.ZERO);
    }

    @Test
    void aRecordedStepIsComparedWithItsBusiestChip() {
        run("""
                key 0 f g 1
                record 0.01 3
                key 1 f g 1
                record 0.01 2
                one-by-one 2 0.01
                record-step 1 0.05
                record-step 1 -1
                record-step 2 0.000001024
                record-step 2 0.000001025
                record-step 2 9999
                """);

        Steps steps = workload().steps();
        assertThat(List.of(steps.steps(), steps.tokens(), steps.timedTokens())).containsExactly(5L, 8L, 7L);
        assertThat(steps.time().minus(steps.outsideTime())).isEqualTo(Elapsed.ofNanos(40_000_000));
        assertThat(steps.durations().counts().keySet())
                .containsExactly(0, 1, Scale.STEPS.bucketOf(50_000_000), Scale.STEPS.buckets() - 1);
    }

    @Test
    void aSpanThatNeverEndsLeavesLaterStepsUnexaminedAndNotFull() {
        run("key 0 f g 1\nstep 1\nbegin 0\nstep 1\nworkload later NULL\nstep 1\nbegin 1\nend 1\nstep 1\n");

        Steps later = census().workload("later").orElseThrow().steps();
        assertThat(later.timedTokens()).isEqualTo(1);
        assertThat(later.examinedTime()).isEqualTo(Elapsed.ZERO);
    }

    @Test
    void timesHandedOverTogetherAtTheEndOfAStepAllCountAsBusy() {
        run("key 0 f g 1\nstep 1\nsleep 0.3\nrecord 0.1 3\nstep 1\n");

        assertThat(workload().steps().time().minus(workload().steps().outsideTime()))
                .isEqualTo(Elapsed.ofNanos(300_000_000));
    }

    @Test
    void aProcessThatRecordsNoDescriptorDoesNotClaimThatAllItsTimeIsOutside() {
        run("step 1\nstep 1\nrecord-step 1 0.5\n");

        assertThat(workload().steps().timedTokens()).isEqualTo(2);
        assertThat(workload().steps().examinedTime()).isEqualTo(Elapsed.ZERO);
    }
}
