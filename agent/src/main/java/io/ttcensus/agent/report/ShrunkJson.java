package io.ttcensus.agent.report;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;

/** The totals that an agent keeps of an ended workload whose rows it has dropped. */
public record ShrunkJson(String name, Clock clock, long ops, Elapsed seconds, long steps, long tokens) {
    static ShrunkJson of(Workload totals) {
        Tally all = totals.total();
        return new ShrunkJson(
                totals.name(),
                totals.clock(),
                all.ops(),
                all.time(),
                totals.steps().steps(),
                totals.steps().tokens());
    }
}
