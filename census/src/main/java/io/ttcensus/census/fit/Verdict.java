package io.ttcensus.census.fit;

import java.util.Locale;

/** How far a fit deserves trust. The first that applies is given. */
public enum Verdict {
    /** Every descriptor was replayed, failed or batched. */
    NO_CLEAN_OPS,
    /** One distinct clean width. */
    ONE_WIDTH,
    /** Some row lies more than 25% off the line. */
    POOR,
    /** For some row, {@code fixed} or {@code perTile × tiles} is below −5% of its mean. */
    NEGATIVE,
    /** Two widths, so nothing checks the line. */
    TWO_WIDTHS,
    GOOD;

    /** The name in reports and metrics. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
