package io.ttcensus.census.advice;

import io.ttcensus.census.model.OpConfig;
import java.util.function.Supplier;

/**
 * A legal setting for one variant, and what it would save.
 *
 * @param set the new values, under ttnn's names
 * @param summary "in0_block_w 2 → 8"
 * @param code Python to paste
 * @param share of the variant's time
 */
public record Change(Kind kind, OpConfig set, String summary, Supplier<String> code, double share) {
    /** What it does to the model's precision. */
    public enum Kind {
        LOSSLESS,
        FIDELITY,
        WEIGHTS,
        BOTH
    }

    public boolean changesOutput() {
        return kind != Kind.LOSSLESS;
    }
}
