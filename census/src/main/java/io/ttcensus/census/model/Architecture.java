package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Labelled;

/** The kinds of chip whose limits are known. */
public enum Architecture implements Labelled {
    WORMHOLE("Wormhole", 1.0, 1_499_136),
    BLACKHOLE("Blackhole", 1.35, 1_572_864);

    public final String title;
    public final double clockGigahertz;
    public final int l1BytesPerCore;

    Architecture(String title, double clockGigahertz, int l1BytesPerCore) {
        this.title = title;
        this.clockGigahertz = clockGigahertz;
        this.l1BytesPerCore = l1BytesPerCore;
    }
}
