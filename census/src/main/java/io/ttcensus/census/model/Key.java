package io.ttcensus.census.model;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Identifies a row: the resident program, its function, and the width in 32×32 tiles. */
public record Key(String family, String function, long tiles) {
    public static final long MAX_TILES = 0xFFFF_FFFFL;

    /** In place of the tiles, where the source cannot know the width. Such a row is in no fit. */
    public static final long UNKNOWN_TILES = Long.MIN_VALUE;

    /** The function of a merged row, and the family of those whose own family is no longer in use. */
    public static final String MERGED = "earlier-rows";

    /** The key of the single row into which a family's unused rows are merged to save memory. */
    public static Key merged(String family) {
        return new Key(family, MERGED, UNKNOWN_TILES);
    }

    public boolean isMerged() {
        return !hasTiles() && function.equals(MERGED);
    }

    /** The family and the function. */
    public Stream<String> names() {
        return Stream.of(family, function);
    }

    public boolean hasTiles() {
        return tiles != UNKNOWN_TILES;
    }

    /** Empty where the width is not known. */
    public String tilesText() {
        return hasTiles() ? Long.toString(tiles) : "";
    }

    /** This and {@link #hashCode()} are hand-written, because a record's own are slow without the JVM's C2 compiler. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key that
                && tiles == that.tiles
                && family.equals(that.family)
                && function.equals(that.function);
    }

    @Override
    public int hashCode() {
        return (31 * family.hashCode() + function.hashCode()) * 31 + (int) tiles;
    }

    @Override
    public String toString() {
        return family + "/" + function + (hasTiles() ? "/" + tiles : "");
    }
}
