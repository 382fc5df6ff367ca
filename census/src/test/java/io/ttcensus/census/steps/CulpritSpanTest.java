package io.ttcensus.census.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CulpritSpanTest {
    private static final Key ROW = new Key("f", "g", 1);

    @Test
    void theOpThatGrewIsTheCulpritAndNotTheLongest() {
        assertThat(spanOf(Culprit.Kind.OP, ops(0, 900, 0, 10, 0, 10), ops(0, 900, 0, 10, 0, 600)))
                .contains(new CulpritSpan(Optional.of(2), 910, 600));
    }

    @Test
    void theGapThatGrewIsTheCulpritAndNotTheLongest() {
        assertThat(spanOf(Culprit.Kind.OUTSIDE, ops(900, 10, 5, 10), ops(900, 10, 600, 10)))
                .contains(new CulpritSpan(Optional.empty(), 910, 600));
    }

    @Test
    void withoutATypicalStepsOpsItIsTheLongestAndAWaitForACpuHasNoPlace() {
        assertThat(spanOf(Culprit.Kind.OP, ops(), ops(0, 10, 0, 600, 0, 10)))
                .contains(new CulpritSpan(Optional.of(1), 10, 600));
        assertThat(spanOf(Culprit.Kind.CPU_WAIT, ops(0, 10), ops(0, 600))).isEmpty();
    }

    /** Each op is the gap before it and its time. */
    private static StepOps ops(long... gapsAndTimes) {
        StepOps.Builder ops = new StepOps.Builder(gapsAndTimes.length / 2);
        long now = 0;
        for (int i = 0; i < gapsAndTimes.length; i += 2) {
            ops.add(new StepOps.Op(
                    DeviceKey.unbatched(ROW, 0), "", now + gapsAndTimes[i], gapsAndTimes[i + 1], 1, 0, false));
            now += gapsAndTimes[i] + gapsAndTimes[i + 1];
        }
        return ops.build();
    }

    private static Optional<CulpritSpan> spanOf(Culprit.Kind kind, StepOps typical, StepOps slow) {
        Culprit culprit =
                new Culprit(kind, Optional.of(ROW).filter(_ -> kind == Culprit.Kind.OP), Optional.of(0L), Elapsed.ZERO);
        StepRecord step = step(2, Optional.of(new StepRecord.Slow(Elapsed.ZERO, culprit)), slow);
        return CulpritSpan.of(
                step, new StepLog(Map.of(), List.of(step(1, Optional.empty(), typical), step), List.of(), List.of()));
    }

    private static StepRecord step(long run, Optional<StepRecord.Slow> slow, StepOps ops) {
        long nanos =
                ops.isEmpty() ? 1 : ops.getLast().startNanos() + ops.getLast().nanos();
        return new StepRecord(
                new StepId(true, run), Elapsed.ofNanos(nanos), slow.isEmpty(), slow, ops.size(), false, ops);
    }
}
