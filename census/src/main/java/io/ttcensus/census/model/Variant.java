package io.ttcensus.census.model;

/**
 * Those of a row's clean, unbatched descriptors on one chip that are really alike.
 *
 * @param spec what its source says of the op, in the words that {@link OpSpec} reads
 */
public record Variant(Cell cell, String spec) {
    /** The most specs that one process or profile has. An op of any other is counted in its row alone. */
    public static final int MOST_SPECS = 8192;

    public static final int MOST_SPEC_BYTES = 4095;
}
