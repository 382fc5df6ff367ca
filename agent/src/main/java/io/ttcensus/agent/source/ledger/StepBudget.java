package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Workload;
import java.util.HashSet;
import java.util.Set;

/**
 * Limits the ops that are kept in the timelines of ended processes, first come first served. A step over the budget keeps
 * its time and its culprit. Slow steps have a separate budget, so that steady jobs can never push a stall out.
 */
final class StepBudget {
    private long slowOps = 400_000;
    private long otherOps = 150_000;
    private int totalsWithSteps = 64;

    Workload ofWhole(Workload workload) {
        StepLog log = workload.log();
        Set<StepId> slow = new HashSet<>();
        Set<StepId> left = new HashSet<>();
        for (StepRecord step : log.slowAndTypical()) {
            slow.add(step.id());
            if (step.ops().size() <= slowOps) {
                slowOps -= step.ops().size();
            } else {
                left.add(step.id());
            }
        }
        for (StepRecord step : log.records().reversed()) {
            int ops = slow.contains(step.id()) ? 0 : step.ops().size();
            if (ops <= otherOps) {
                otherOps -= ops;
            } else {
                left.add(step.id());
            }
        }
        return left.isEmpty() ? workload : workload.with(log.withOpsOf(step -> !left.contains(step.id())));
    }

    Workload ofTotals(Workload totals) {
        return totalsWithSteps-- > 0
                ? ofWhole(totals)
                : totals.with(StepLog.ofCounts(totals.log().slowCounts()));
    }
}
