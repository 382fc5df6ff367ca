package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.OpSpec;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * One descriptor of a profile.
 *
 * @param gapSeconds how long its chip was idle before it: none beside another op, and never less
 * @param fault why it is invalid
 * @param splitValues its values in the columns that the fits are split by
 * @param spec what its line says of it, where the file has the columns for that
 * @param call its GLOBAL CALL COUNT, which is the same in a trace's capture and in each run
 * @param trace the one that it was captured in or run by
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
        Start start)
        implements Line {
    /** One ordinary run of a captured trace. */
    record Run(long trace, long number) {}

    /**
     * What the line says of when the op began.
     *
     * @param latencyNanos since the end of its chip's previous op, and negative where the two overlap
     */
    record Start(OptionalDouble latencyNanos, Optional<Cycles> cycles) {}

    /** The chip's clock at the kernel's start and end. Only the device's own report has it. */
    record Cycles(double start, double end) {}

    /** An op without a shape reaches no row, but its time is true. */
    boolean isTimed() {
        return fault.isEmpty() || fault.get() == Loss.ZERO_TILES || fault.get() == Loss.TOO_WIDE;
    }

    /** Such a line is either a trace's capture or an op whose time was lost. Only the whole file tells which. */
    boolean mayBeCapture() {
        return run.isEmpty() && fault.isPresent() && fault.get() == Loss.NO_DURATION;
    }
}
