package io.ttcensus.census.limits;

import io.ttcensus.census.model.text.Labelled;

/** Why an op takes its time. */
public enum Cause implements Labelled {
    COLLECTIVE("chips exchange data, and wait for each other"),
    SHAPE_UNRELIABLE("its times do not fit its recorded shape"),
    PADDING("most of its tiles hold padding"),
    FEW_CORES("it leaves most of the cores idle"),
    NARROW_ROWS("it moves very many rows of a few bytes each"),
    AT_LIMIT("a matmul, convolution or attention near its limit"),
    BELOW_LIMIT("a matmul, convolution or attention well below its limit"),
    MOVEMENT("it only moves or rearranges data"),
    DRAM_BOUND("it waits for DRAM"),
    UNEXPLAINED("no rule accounts for it");

    public final String meaning;

    Cause(String meaning) {
        this.meaning = meaning;
    }
}
