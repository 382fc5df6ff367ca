package io.ttcensus.bindings.segment;

import io.ttcensus.census.model.text.Labelled;

/** A file cannot be read as a segment. */
public final class BadSegmentException extends Exception {
    public enum Reason implements Labelled {
        /** It is not a segment, or not under the name that its writer gave it. */
        FOREIGN,
        TRUNCATED,
        CORRUPT,
        NEWER_VERSION,
        UNREADABLE,
        /** It is valid, but the reader has no memory for it. */
        TOO_LARGE
    }

    private final Reason reason;

    public BadSegmentException(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }

    static void require(boolean sound, String otherwise) throws BadSegmentException {
        if (!sound) {
            throw new BadSegmentException(Reason.CORRUPT, otherwise);
        }
    }
}
