package io.ttcensus.probe;

import static io.ttcensus.testing.StepLines.repeat;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the real clock, so a busy machine may add short stalls of its own. */
class IdleStepsTest {
    @TempDir
    Path segments;

    @Test
    void anIdleSpellMakesNoSlowStepHoweverStepsAreMarked() throws Exception {
        Map<String, String> ways = Map.of(
                "ends", "begin 0\nend 0\nstep 1\n",
                "marks", "step-begin 1\nbegin 0\nend 0\nstep-end 1 1 -1 -1\n",
                "bulk", "record 1e-3 5\nstep 1\n",
                "bare", "step 1\n");
        List<Command.Running> programs = ways.entrySet().stream()
                .map(way -> Script.PLAIN
                        .start(segments, "TTCENSUS_WORKLOAD=" + way.getKey())
                        .send("key 0 f g 1\n" + repeat(20, way.getValue()) + "sleep 1.5\n" + repeat(3, way.getValue())))
                .toList();
        programs.forEach(program -> program.finish().succeeded());

        assertThat(SegmentFolders.read(segments).workloads()).hasSize(4).allSatisfy(workload -> {
            assertThat(workload.log().timings()).as(workload.name()).hasSizeGreaterThan(20);
            assertThat(workload.log().slowestFirst())
                    .as(workload.name())
                    .noneMatch(step -> step.time().seconds() > 1.4);
        });
    }
}
