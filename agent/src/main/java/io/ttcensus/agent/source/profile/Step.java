package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Limits;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * One step of a profile: a run of each of the decode traces.
 *
 * @param ops how many lines it has
 * @param nanos the longest that a chip took from first start to last end, summed over the runs, where that is known
 * @param busyNanos the most that one chip's ops add up to
 */
record Step(List<Op.Run> runs, long ops, OptionalLong nanos, long busyNanos) {
    static Step of(List<TraceRuns.Run> runs, boolean mayBeTimed) {
        Map<Long, Long> spans = new HashMap<>();
        Map<Long, Long> busy = new HashMap<>();
        boolean known = mayBeTimed;
        for (TraceRuns.Run run : runs) {
            for (Map.Entry<Long, Timeline> chip : run.chips.entrySet()) {
                known &= chip.getValue().isKnown()
                        && spans.merge(chip.getKey(), chip.getValue().spanNanos(), Long::sum) / 1e9
                                <= Limits.MAX_SECONDS;
                busy.merge(chip.getKey(), chip.getValue().busyNanos(), Long::sum);
            }
        }
        return new Step(
                runs.stream().map(run -> run.id).toList(),
                runs.stream().mapToLong(run -> run.ops).sum(),
                known ? OptionalLong.of(Collections.max(spans.values())) : OptionalLong.empty(),
                Collections.max(busy.values()));
    }
}
