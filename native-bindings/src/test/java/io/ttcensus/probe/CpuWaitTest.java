package io.ttcensus.probe;

import static io.ttcensus.testing.StepLines.repeat;
import static io.ttcensus.testing.StepLines.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernel's figure is planted in a file, since tests that run side by side really wait for a CPU. */
class CpuWaitTest {
    private static final String READ_IS_DUE = "sleep 0.011\n";

    @TempDir
    Path segments;

    @Test
    void aSlowStepThatWaitedForACpuBlamesTheHostAndOneThatDidNotBlamesItsOp() throws Exception {
        Path schedstat = Files.writeString(segments.resolve(".schedstat"), "5 1000 1\n");
        try (Command.Running program = Script.PLAIN.start(segments, "TTCENSUS_SCHEDSTAT=" + schedstat)) {
            Script.tell(program, repeat(20, step(10_000, "0 mm 9000")) + READ_IS_DUE + step(10_000, "0 mm 9000"));
            Files.writeString(schedstat, "5 70000001000 1\n");
            Script.tell(program, READ_IS_DUE + step(80_000, "0 mm 79000") + READ_IS_DUE + step(70_000, "0 mm 69000"));
        }

        Steps steps = steps();
        assertThat(steps.log().slowestFirst())
                .map(step -> step.slow().orElseThrow().culprit().kind())
                .containsExactly(Culprit.Kind.CPU_WAIT, Culprit.Kind.OP);
        assertThat(steps.time(StepCounter.CPU_WAIT_TIME)).isEqualTo(Elapsed.ofSeconds(70));
        // The first step gives the first reading, so nothing is known about it.
        assertThat(steps.time(StepCounter.CPU_WATCHED_TIME)).isEqualTo(Elapsed.ofSeconds(350));
        assertThat(steps.cpuWaitShare()).hasValue(0.2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0 0 0\n", "no numbers\n"})
    void whereTheKernelDoesNotSayNothingIsClaimed(String text) throws Exception {
        Path schedstat = Files.writeString(segments.resolve(".schedstat"), text);
        Script.PLAIN.run(segments, repeat(3, READ_IS_DUE + step(30, "0 mm 20")), "TTCENSUS_SCHEDSTAT=" + schedstat);

        assertThat(steps().steps()).isEqualTo(3);
        assertThat(steps().cpuWaitShare()).isEmpty();
    }

    @Test
    void theRealKernelsFigureIsReadWhereThereIsOne() throws Exception {
        Script.PLAIN.run(segments, repeat(3, READ_IS_DUE + step(30, "0 mm 20")), "TTCENSUS_SCHEDSTAT=");

        assertThat(steps().cpuWaitShare().isPresent()).isEqualTo(Files.exists(Path.of("/proc/thread-self/schedstat")));
    }

    private Steps steps() throws Exception {
        return SegmentFolders.read(segments).workloads().getFirst().steps();
    }
}
