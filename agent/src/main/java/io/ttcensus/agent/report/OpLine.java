package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.text.Labelled;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * One line of a profile's list of ops.
 *
 * @param number its place in the list, from 1
 * @param name an op's family, or what a signpost or a host op is called
 * @param gapSeconds how long its chip was idle before it
 * @param invalid why an op has no time
 */
public record OpLine(
        long number,
        Kind kind,
        String name,
        Optional<String> function,
        OptionalLong device,
        OptionalLong trace,
        OptionalLong run,
        OptionalDouble seconds,
        OptionalDouble gapSeconds,
        Optional<String> invalid,
        @JsonUnwrapped Details details) {
    public enum Kind implements Labelled {
        OP,
        SIGNPOST,
        HOST_OP
    }

    /** A pass over all the lines, which are too many to hold. */
    @FunctionalInterface
    public interface Pass {
        void forEach(Consumer<OpLine> out);
    }

    /** The DRAM and math utilisation are this op's own. The description and the cause are those of its variant. */
    public record Details(
            Optional<String> description,
            List<Tensor> inputs,
            List<Tensor> outputs,
            OptionalInt cores,
            Optional<String> fidelity,
            OptionalDouble dramUse,
            OptionalDouble mathUse,
            Optional<Cause> cause) {
        public static final Details NONE = of(Optional.empty(), Optional.empty(), 0);

        /** An op without a time, or beyond the limit on variants, has a spec and no variant. */
        public static Details of(Optional<OpSpec> spec, Optional<VariantAnswer> variant, double seconds) {
            return new Details(
                    variant.map(VariantAnswer::description),
                    spec.map(OpSpec::inputs).orElse(List.of()),
                    spec.map(OpSpec::outputs).orElse(List.of()),
                    variant.map(VariantAnswer::cores)
                            .or(() -> spec.map(OpSpec::cores))
                            .orElse(OptionalInt.empty()),
                    spec.map(OpSpec::fidelity).filter(given -> !given.isEmpty()),
                    variant.map(known -> known.dramUse(seconds)).orElse(OptionalDouble.empty()),
                    variant.map(known -> known.mathUse(seconds)).orElse(OptionalDouble.empty()),
                    variant.map(VariantAnswer::cause));
        }
    }

    /** A signpost or a host op. */
    public static OpLine onHost(long number, Kind kind, String name, OptionalDouble seconds) {
        return new OpLine(
                number,
                kind,
                name,
                Optional.empty(),
                OptionalLong.empty(),
                OptionalLong.empty(),
                OptionalLong.empty(),
                seconds,
                OptionalDouble.empty(),
                Optional.empty(),
                Details.NONE);
    }
}
