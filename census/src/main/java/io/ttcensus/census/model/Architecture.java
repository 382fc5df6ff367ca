package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Labelled;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The kinds of chip whose limits are known, with the figures of their usual boards. */
public enum Architecture implements Labelled {
    WORMHOLE("Wormhole", 1.0, 288, 12, 64),
    BLACKHOLE("Blackhole", 1.35, 512, 8, 130);

    public final String title;
    public final double clockGigahertz;
    public final double dramGigabytesPerSecond;
    public final int dramBanks;
    public final int cores;

    Architecture(String title, double clockGigahertz, double dramGigabytesPerSecond, int dramBanks, int cores) {
        this.title = title;
        this.clockGigahertz = clockGigahertz;
        this.dramGigabytesPerSecond = dramGigabytesPerSecond;
        this.dramBanks = dramBanks;
        this.cores = cores;
    }

    /** In any letter case, and with any revision after it, as in {@code wormhole_b0}. */
    public static Optional<Architecture> named(String name) {
        return Arrays.stream(values())
                .filter(each -> name.toUpperCase(Locale.ROOT).matches(each.name() + "(_\\w+)?"))
                .findFirst();
    }
}
