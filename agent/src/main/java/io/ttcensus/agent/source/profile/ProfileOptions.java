package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Limits;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How a profile is to be read.
 *
 * @param from ops count from the first signpost of this name
 * @param to and up to the next of this one
 * @param steps how many steps the ops make, where no trace shows it
 * @param trace the one whose runs are the steps, where that is not plain
 */
public record ProfileOptions(
        Optional<String> workload,
        Limits limits,
        Optional<String> from,
        Optional<String> to,
        OptionalLong steps,
        OptionalLong trace,
        List<Split> splits) {
    public static final ProfileOptions DEFAULT = new ProfileOptions(
            Optional.empty(),
            Limits.DEFAULT,
            Optional.empty(),
            Optional.empty(),
            OptionalLong.empty(),
            OptionalLong.empty(),
            List.of());

    public boolean isDefaultBesideWorkload() {
        return new ProfileOptions(Optional.empty(), limits, from, to, steps, trace, splits).equals(DEFAULT);
    }
}
