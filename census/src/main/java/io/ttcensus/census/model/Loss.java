package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Labelled;
import java.util.Arrays;
import java.util.List;

/** Why a sample is in no row. The order is that of the counts in a segment. */
public enum Loss implements Labelled {
    ZERO_TILES(Kind.INVALID),
    NOT_FINITE(Kind.INVALID),
    NEGATIVE(Kind.INVALID),
    NO_REARM(Kind.INVALID),
    /** Longer than {@link Limits#MAX_SECONDS}, which is a wrong unit or a wrong clock. */
    TOO_LONG(Kind.INVALID),
    /** A profile's shape has more than {@link Key#MAX_TILES}. */
    TOO_WIDE(Kind.INVALID),
    NO_DURATION(Kind.INVALID),
    STALE_CLOCK(Kind.INVALID),
    TABLE_FULL(Kind.DROPPED),
    SOURCE_LOST(Kind.DROPPED),
    UNJOINED(Kind.DROPPED),
    FILTERED(Kind.FILTERED);

    /** An invalid sample is wrong, a dropped one is valid but was not kept, and a filtered one was not wanted. */
    public enum Kind {
        INVALID,
        DROPPED,
        FILTERED;

        public List<Loss> reasons() {
            return Arrays.stream(Loss.values())
                    .filter(loss -> loss.kind == this)
                    .toList();
        }
    }

    private final Kind kind;

    Loss(Kind kind) {
        this.kind = kind;
    }
}
