package io.ttcensus.census.model;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The figures of one chip of a board. The first two stand for any board of their architecture. */
public enum Board {
    WORMHOLE(Architecture.WORMHOLE, 288, 12, 64),
    BLACKHOLE(Architecture.BLACKHOLE, 512, 8, 130),
    N150(Architecture.WORMHOLE, 288, 12, 64),
    N300(Architecture.WORMHOLE, 288, 12, 56),
    GALAXY_WORMHOLE(Architecture.WORMHOLE, 336, 12, 72),
    P100A(Architecture.BLACKHOLE, 448, 7, 110),
    P150(Architecture.BLACKHOLE, 512, 8, 110),
    P300(Architecture.BLACKHOLE, 512, 8, 110),
    GALAXY_BLACKHOLE_C(Architecture.BLACKHOLE, 512, 8, 120),
    GALAXY_BLACKHOLE(Architecture.BLACKHOLE, 448, 8, 120);

    public final Architecture architecture;
    public final double dramGigabytesPerSecond;
    public final int dramBanks;
    /** Those that ops can use by default. */
    public final int cores;

    Board(Architecture architecture, double dramGigabytesPerSecond, int dramBanks, int cores) {
        this.architecture = architecture;
        this.dramGigabytesPerSecond = dramGigabytesPerSecond;
        this.dramBanks = dramBanks;
        this.cores = cores;
    }

    /** In any letter case, and with any revision after it, as in {@code wormhole_b0}. */
    public static Optional<Board> named(String name) {
        String upper = name.toUpperCase(Locale.ROOT).replace('-', '_');
        return Arrays.stream(values())
                .filter(each -> upper.equals(each.name()) || upper.startsWith(each.name() + "_"))
                .findFirst();
    }

    /**
     * From the driver's {@code tt_card_type} and {@code tt_serial}. A p150 and a p300 have a letter for their cooling, and
     * a Blackhole Galaxy of revision C has 3 as the eighth digit of its serial number.
     */
    public static Optional<Board> ofCard(String type, String serial) {
        return named(type.replaceFirst("^(p150|p300)[a-z]$", "$1"))
                .map(board -> board == GALAXY_BLACKHOLE && serial.startsWith("3", 7) ? GALAXY_BLACKHOLE_C : board);
    }

    /** The one that stands for any board of this architecture. */
    public Board general() {
        return valueOf(architecture.name());
    }

    /** "galaxy-wormhole", as the command line and specs have it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
