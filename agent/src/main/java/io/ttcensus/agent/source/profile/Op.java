package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.OpSpec;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * One op that ran on a chip, or was captured in a trace.
 *
 * @param gapSeconds how long its chip was idle before it, which is 0 if it overlaps another op
 * @param fault why it is invalid
 * @param splitValues its values in the columns that the fits are split by
 * @param spec its tensors, cores and fidelity, where the file has those columns
 * @param call its GLOBAL CALL COUNT, which is the same in a trace's capture and in each run
 * @param trace the trace that it was captured in or run by
 * @param latencyNanos since the end of its chip's previous op, and negative where the two overlap
 */
record Op(
        DeviceKey deviceKey,
        double seconds,
        OptionalDouble gapSeconds,
        Optional<Loss> fault,
        Optional<Run> run,
        String splitValues,
        Optional<OpSpec> spec,
        OptionalLong call,
        OptionalLong trace,
        OptionalDouble latencyNanos,
        Optional<Cycles> cycles)
        implements Line {
    /** One run of a captured trace. The profiler calls it a replay session, but it is not a replay in the sense of a retry. */
    record Run(long trace, long number) {}

    /** The chip's clock at the kernel's start and end. Only the device's own report has it. */
    record Cycles(double start, double end) {}

    /** An op without a shape reaches no row, but its time is valid. */
    boolean isTimed() {
        return fault.isEmpty() || fault.get() == Loss.ZERO_TILES || fault.get() == Loss.TOO_WIDE;
    }

    /** Such a line is either a trace's capture or an op whose time was lost. Only the whole file tells which. */
    boolean mayBeCapture() {
        return run.isEmpty() && fault.isPresent() && fault.get() == Loss.NO_DURATION;
    }

    /** The low bits of a call's count are its chip, so they rise too. */
    Op withChipRaisedBy(long offset) {
        return new Op(
                DeviceKey.unbatched(deviceKey.key(), deviceKey.device() + offset),
                seconds,
                gapSeconds,
                fault,
                run,
                splitValues,
                spec,
                call.isPresent() ? OptionalLong.of(call.getAsLong() + offset) : call,
                trace,
                latencyNanos,
                cycles);
    }
}
