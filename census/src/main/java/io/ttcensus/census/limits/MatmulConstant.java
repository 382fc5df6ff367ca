package io.ttcensus.census.limits;

import io.ttcensus.census.model.Architecture;

/** The constants of {@link MatmulModel}, for Wormhole and for Blackhole, as {@code scripts/fit-matmuls} prints them. */
public enum MatmulConstant {
    /** Cycles to start an op. */
    LAUNCH(2005, 2005),
    /** Cycles that a tile product takes above its fidelity's. */
    PRODUCT(1.496, 1.496),
    /** Further cycles of a product for each 2 KiB of its tiles, in blocks of more than one row. */
    FEED(1.928, 1.928),
    /** Cycles for a core to request one interleaved tile. */
    ISSUE(37.64, 37.64),
    /** An exponent: how much it hurts when a step's input tiles lie in few banks. */
    FEW_BANKS(0.4924, 0.4924),
    /** Cycles of each step. */
    STEP(264.0, 264.0),
    /** Cycles of an output tile for SiLU and the like. */
    ACTIVATION(2542, 2542),
    /** How much slower several workers a bank read for each halving of the cores that store their output, below 32. */
    CROWDING(0.2325, 0.2325),
    /** Cycles of a step for each output tile's partial sum, and twice that in FP32. */
    SPILL(11.67, 10.30),
    /** Cycles for a step's read and handshake. */
    HOP(600.9, 645.6),
    /** Further cycles for each core that receives a multicast. */
    RECEIVER(9.800, 10.64),
    /** Bytes a cycle through one sender. */
    LINK(20.68, 21.64),
    /** The bytes that reading a smaller tile costs anyway. */
    REQUEST(661.5, 757.8),
    /** The share of DRAM's peak when reading tile by tile. */
    INTERLEAVED(0.7360, 0.7520),
    /** The same with one worker a bank. */
    SHARDED(0.8894, 1.000),
    /** The same with two or three. */
    WORKERS(0.8224, 0.8157),
    /** The same when writing. */
    WRITE(0.3595, 0.4108);

    private final double wormhole;
    private final double blackhole;

    MatmulConstant(double wormhole, double blackhole) {
        this.wormhole = wormhole;
        this.blackhole = blackhole;
    }

    public double on(Architecture chip) {
        return chip == Architecture.WORMHOLE ? wormhole : blackhole;
    }
}
