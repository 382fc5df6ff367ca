package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One step with its ops in order.
 *
 * @param opCount how many it had
 * @param isCut whether it had more than the source could keep
 * @param ops empty if they were dropped later to save memory
 */
public record StepRecord(
        StepId id, Elapsed time, boolean isTypical, Optional<Slow> slow, long opCount, boolean isCut, StepOps ops) {
    /** {@code typical} is the median of the steps around it. */
    public record Slow(Elapsed typical, Culprit culprit) {}

    public StepRecord with(StepOps others) {
        return new StepRecord(id, time, isTypical, slow, opCount, isCut, others);
    }

    StepRecord withCulprit(UnaryOperator<Culprit> change) {
        Optional<Slow> changed = slow.map(known -> new Slow(known.typical, change.apply(known.culprit)));
        return new StepRecord(id, time, isTypical, changed, opCount, isCut, ops);
    }

    /** How much longer it took than a typical step did, if it was slow. */
    public double extraSeconds() {
        return slow.map(known -> time.seconds() - known.typical.seconds()).orElse(0.0);
    }
}
