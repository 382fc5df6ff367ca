package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.DecodePeriods;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.steps.Pace;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MarkedStepsTest extends EachBuild {
    @Test
    void aShortPauseIsPartOfTheNextStepAndALongOneIsIdle() {
        run("""
        step-begin 0
        step-end 0 4 10 0.5
        sleep 0.2
        step-begin 0
        step-end 0 4 20 -1
        sleep 1.05
        step-begin 0
        step-end 0 4 -1 -1
        step-end 0 4 -1 -1
        step-begin 1
        cancel 1
        """);
        Steps steps = workload().steps();

        assertThat(steps.tokens()).isEqualTo(12);
        assertThat(steps.time().seconds()).isBetween(0.2, 1.0);
        assertThat(steps.periods().all()).map(DecodePeriods.Period::tokens).containsExactly(8L, 4L);
        assertThat(new Pace(steps).meanContext()).hasValue(15);
        assertThat(new Pace(steps).waitSeconds()).hasValue(0.5);
    }

    @Test
    void timeThatStepsShareCountsOnce() {
        script.program();
        long start = System.nanoTime();
        run(
                "step-begin 0\nstep-begin 1\nstep-begin 2\nsleep 0.3\nstep-end 1 1 0 0\nstep-end 0 1 0 0\nstep-end 2 1 0 0\n");

        assertThat(workload().steps().time().seconds()).isBetween(0.3, (System.nanoTime() - start) / 1e9);
    }

    @Test
    void aStepIsInFlightUntilItEnds() throws Exception {
        try (Command.Running running = script.start(segments)) {
            Script.tell(running, "step-begin 0\nstep-begin 1\nstep-end 1 1 0 0\n");
            SegmentDirectory directory = new SegmentDirectory(segments);
            try (SegmentFile file = directory.open(directory.list().iterator().next())) {
                assertThat(file.read().openSteps())
                        .singleElement()
                        .matches(open -> open.startNanos() < System.nanoTime());
                Script.tell(running, "step-end 0 1 0 0\n");
                assertThat(file.read().openSteps()).isEmpty();
            }
        }
    }

    @Test
    void untimedOpsCountInTheirRowAndVariantAndInNoMeanOrHistogram() {
        run("key 0 f g 2\nrecord 0.25 1\nuntimed 3\ndescribed cores=1\nuntimed 4\n");
        Tally total = workload().total();

        assertThat(List.of(
                        total.ops(),
                        total.untimedOps(),
                        workload().durations().get("f").total()))
                .containsExactly(1L, 7L, 1L);
        assertThat(total.meanSeconds()).isEqualTo(0.25);
        assertThat(workload().variants().values()).containsExactly(Tally.untimed(4));
        assertThat(workload().losses()).isEqualTo(Losses.NONE);
    }

    @Test
    void lateTimesAndFactsGoToTheWorkloadThatTheThreadNames() {
        List<String> results = run("""
        key 0 f g 2
        into late realtime
        record 0.25 1
        fact times none
        fact times device_profiler
        fact tokens partial
        fact tokens NULL
        fact colour red
        into NULL NULL
        record 0.5 1
        """);
        Workload late = census().workload("late").orElseThrow();

        assertThat(results).containsExactly("0", "0", "0", "0", "0", "0", "-1", "0", "0");
        assertThat(late.total().meanSeconds()).isEqualTo(0.25);
        assertThat(late.facts().stated()).isEqualTo(Map.of("times", "device_profiler"));
        assertThat(workload().total().meanSeconds()).isEqualTo(0.5);
    }
}
