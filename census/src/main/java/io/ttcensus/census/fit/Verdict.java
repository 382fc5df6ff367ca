package io.ttcensus.census.fit;

import io.ttcensus.census.model.text.Labelled;

/** How far a fit can be trusted. The first verdict that applies is given. */
public enum Verdict implements Labelled {
    /** Every descriptor was replayed, failed or batched. */
    NO_CLEAN_OPS,
    /** Its source cannot know the width of any of its clean descriptors. */
    NO_WIDTH,
    /** One distinct clean width. */
    ONE_WIDTH,
    /** The host disturbed the times: it stalled a few descriptors, or kept the decode thread waiting for a CPU. */
    NOISY,
    /** Some row lies more than 25% off the line. */
    POOR,
    /** For some row, {@code fixed} or {@code perTile × tiles} is below −5% of its mean. */
    NEGATIVE,
    /** Two widths, so nothing checks the line. */
    TWO_WIDTHS,
    GOOD
}
