package io.ttcensus.bindings.segment;

import java.util.Locale;

/** A file cannot be read as a segment. */
public final class BadSegmentException extends Exception {
    public enum Reason {
        /** It is no segment, or not under the name that its writer gave it. */
        FOREIGN,
        TRUNCATED,
        CORRUPT,
        NEWER_VERSION,
        UNREADABLE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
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
