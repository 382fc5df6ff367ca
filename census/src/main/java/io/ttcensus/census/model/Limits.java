package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Names;

/** How many keys a table holds, and how many bytes of a name count. */
public record Limits(int maxKeys, int nameBytes) {
    public static final Limits DEFAULT = new Limits(5000, 255);
    public static final int MAX_KEYS = 65_536;
    /** Enough for any one UTF-8 character. */
    public static final int MIN_NAME_BYTES = 4;

    public static final int MAX_NAME_BYTES = 1024;
    /** The longest sample that is valid: 116 days. */
    public static final double MAX_SECONDS = 1e7;

    public Key cut(Key key) {
        return new Key(Names.cut(key.family(), nameBytes), Names.cut(key.function(), nameBytes), key.tiles());
    }
}
