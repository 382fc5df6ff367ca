package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Cell;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.OpSpec;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * One descriptor of a profile.
 *
 * @param gapSeconds how long its chip was idle before it
 * @param fault why it is invalid, in which case the other figures mean nothing
 * @param splitValues its values in the columns that the fits are split by
 * @param spec what its line says of it, where the file has the columns for that
 */
record Op(
        Cell cell,
        double seconds,
        OptionalDouble gapSeconds,
        Optional<Loss> fault,
        Optional<Run> run,
        String splitValues,
        Optional<OpSpec> spec)
        implements Line {
    /** One ordinary run of a captured trace. */
    record Run(long trace, long number) {}
}
