package io.ttcensus.census.limits;

import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A matmul or convolution at the next lower precision. Every spec here must have limits. */
public final class Precision {
    private static final Map<String, String> NARROWER =
            Map.of("FLOAT32", "BFLOAT16", "BFLOAT16", "BFLOAT8_B", "BFLOAT8_B", "BFLOAT4_B");

    private Precision() {}

    /** How many passes a tile product takes: 1 at LoFi to 4 at HiFi4, or 0 if the fidelity is not known. */
    public static int passes(String fidelity) {
        return OpSpec.FIDELITIES.indexOf(fidelity) + 1;
    }

    public static OpSpec withNarrowerWeights(OpSpec spec) {
        List<Tensor> inputs = new ArrayList<>(spec.inputs());
        Tensor weights = inputs.get(1);
        inputs.set(1, weights.withType(NARROWER.getOrDefault(weights.type(), weights.type())));
        return changed(spec, inputs, spec.fidelity());
    }

    public static OpSpec withLowerFidelity(OpSpec spec) {
        return changed(spec, spec.inputs(), spec.fidelity().matches("HiFi[34]") ? "HiFi2" : "LoFi");
    }

    /** The op's time after the change divided by its time before, if it stays equally well tuned. */
    public static double timeRatio(String family, OpSpec before, OpSpec after) {
        double tuned = OpLimits.of(family, before).orElseThrow().tunedSeconds();
        return tuned == 0 ? 1 : OpLimits.of(family, after).orElseThrow().tunedSeconds() / tuned;
    }

    private static OpSpec changed(OpSpec spec, List<Tensor> inputs, String fidelity) {
        return new OpSpec(
                inputs,
                spec.outputs(),
                spec.cores(),
                fidelity,
                spec.transposed(),
                spec.attributes(),
                spec.config(),
                spec.hardware(),
                spec.observed());
    }
}
