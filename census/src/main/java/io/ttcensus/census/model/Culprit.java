package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Labelled;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Optional;

/**
 * Where most of a slow step's extra time went.
 *
 * @param key the row, for an op or a replay
 * @param device its chip, or the chip that was late
 * @param card that chip's card, as it was during the step
 */
public record Culprit(Kind kind, Optional<Key> key, Optional<Long> device, Elapsed extra, Optional<Card> card) {
    /** Slow steps whose culprit has no family are counted under these names. */
    public static final String OUTSIDE_OPS = "outside ops";

    public static final String CPU_WAIT = "cpu wait";
    public static final String UNKNOWN = "unknown";

    public enum Kind implements Labelled {
        OP,
        REPLAY,
        /** The others waited for it in a collective, and its own ops were no slower. */
        LATE_CHIP,
        OUTSIDE,
        /** The decode thread was ready to run, but the host gave it no CPU. */
        CPU_WAIT,
        /** Unknown: the ops that were kept do not explain it, and others were not timed or not kept. */
        UNTIMED
    }

    public Culprit(Kind kind, Optional<Key> key, Optional<Long> device, Elapsed extra) {
        this(kind, key, device, extra, Optional.empty());
    }

    public Culprit on(Optional<Card> other) {
        return new Culprit(kind, key, device, extra, other);
    }

    /** For the kinds that name neither a row nor a chip. */
    public static Culprit inNoOp(Kind kind, Elapsed extra) {
        return new Culprit(kind, Optional.empty(), Optional.empty(), extra);
    }

    public String family() {
        return key.map(Key::family)
                .orElse(
                        switch (kind) {
                            case UNTIMED -> UNKNOWN;
                            case CPU_WAIT -> CPU_WAIT;
                            default -> OUTSIDE_OPS;
                        });
    }

    /** "699.0 ms more than usual in Matmul/mm/128 on chip 3". */
    public String phrase() {
        String row = key.map(Key::toString).orElse("an op");
        String chip =
                device.map(number -> "chip " + Card.chipLabel(number, card)).orElse("a chip");
        return Units.time(extra)
                + switch (kind) {
                    case OP -> " more than usual in " + row + " on " + chip;
                    case REPLAY -> " more than usual in a replay of " + row + " on " + chip;
                    case LATE_CHIP -> " outside ops on " + chip + ", while the others waited for it in a collective";
                    case OUTSIDE -> " more than usual outside ops";
                    case CPU_WAIT -> " more than usual waiting for a CPU, because the host was busy";
                    case UNTIMED -> " more than usual outside ops, or in ops that were not timed";
                };
    }
}
