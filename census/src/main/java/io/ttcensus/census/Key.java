package io.ttcensus.census;

/** What makes a row: the resident program, its function, and the width in 32×32 tiles. */
public record Key(String family, String function, long tiles) {
    public static final long MAX_TILES = 0xFFFF_FFFFL;

    @Override
    public String toString() {
        return family + "/" + function + "/" + tiles;
    }
}
