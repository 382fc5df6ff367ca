package io.ttcensus.census;

/** The finest grain that is counted: one key, on one chip, at one batch depth. */
public record Cell(Key key, long device, long depth) {
    public static Cell unbatched(Key key, long device) {
        return new Cell(key, device, 1);
    }

    public boolean isBatched() {
        return depth > 1;
    }
}
