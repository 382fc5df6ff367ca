package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Hardware;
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
 * @param traces those that together make one step, where that is not plain
 * @param tokensPerStep the batch size
 * @param hardware what the user says of the chip, which overrides what the source does
 */
public record ProfileOptions(
        Optional<String> workload,
        Limits limits,
        Optional<String> from,
        Optional<String> to,
        OptionalLong steps,
        List<Long> traces,
        int tokensPerStep,
        List<Split> splits,
        Hardware hardware) {
    public static final ProfileOptions DEFAULT = new ProfileOptions(
            Optional.empty(),
            Limits.DEFAULT,
            Optional.empty(),
            Optional.empty(),
            OptionalLong.empty(),
            List.of(),
            1,
            List.of(),
            Hardware.UNKNOWN);

    /** The workload and the chip can be stated for any source. */
    public boolean isDefaultForCounting() {
        return new ProfileOptions(
                        Optional.empty(), limits, from, to, steps, traces, tokensPerStep, splits, Hardware.UNKNOWN)
                .equals(DEFAULT);
    }
}
