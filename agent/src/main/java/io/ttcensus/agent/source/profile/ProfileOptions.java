package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.Limits;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How a profile is to be read.
 *
 * @param from only ops after the first signpost of this name count
 * @param to only ops before the next signpost of this name count
 * @param steps how many steps the ops make, where no trace shows it
 * @param traces the traces that together make one step, or none to have the decode trace guessed
 * @param tokensPerStep the batch size
 * @param hardware what the user says of the chip, which overrides what the source says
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
        Hardware hardware,
        Optional<LayerOps> layers) {
    /** How many layers the whole model has, and the numbers of one layer's first and last op. */
    public record LayerOps(int total, long first, long last) {}

    public static final ProfileOptions DEFAULT = new ProfileOptions(
            Optional.empty(),
            Limits.DEFAULT,
            Optional.empty(),
            Optional.empty(),
            OptionalLong.empty(),
            List.of(),
            1,
            List.of(),
            Hardware.UNKNOWN,
            Optional.empty());

    public ProfileOptions with(Optional<LayerOps> other) {
        return new ProfileOptions(workload, limits, from, to, steps, traces, tokensPerStep, splits, hardware, other);
    }

    /** Whether no option is set that only a profile accepts. Any source accepts the workload and the chip. */
    public boolean isDefaultForCounting() {
        return new ProfileOptions(
                        Optional.empty(),
                        limits,
                        from,
                        to,
                        steps,
                        traces,
                        tokensPerStep,
                        splits,
                        Hardware.UNKNOWN,
                        layers)
                .equals(DEFAULT);
    }
}
