package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.SegmentLayout.LOG_SLOTS;
import static io.ttcensus.bindings.segment.SegmentLayout.OP_REARMS_SHIFT;
import static io.ttcensus.bindings.segment.SegmentLayout.OP_THREAD_SHIFT;
import static io.ttcensus.bindings.segment.SegmentLayout.OP_TIME_SHIFT;
import static io.ttcensus.bindings.segment.SegmentLayout.OP_WORDS;
import static io.ttcensus.bindings.segment.SegmentLayout.RECORD_ALIGNMENT;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_KEPT_OPS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_PAGES;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_TICKET;
import static io.ttcensus.bindings.segment.SegmentLayout.STEP_PAGE_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.STEP_SLOTS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.Variant;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ops of one segment's step records. They lie beyond its records, and each step's are copied and decoded once. */
final class StepPages {
    private static final int WORDS_IN_PAGE = STEP_PAGE_BYTES / Long.BYTES;
    private static final long MOST_WORDS = (16 << 20) / Long.BYTES;

    private final Map<Integer, Held> bySlot = new HashMap<>();
    private long heldWords;

    private static final class Held {
        final long ticket;
        final int size;
        long[] words;

        @Nullable
        StepOps ops;

        Held(long ticket, long[] words) {
            this.ticket = ticket;
            this.size = words.length;
            this.words = words;
        }
    }

    /** Copies the ops of a log's new steps. Those that change meanwhile, or that the file lacks, are left out. */
    void copy(MemorySegment mapping, Image image, int log) {
        for (int slot = log + LOG_SLOTS; slot < log + LOG_SLOTS + STEP_SLOTS * SLOT_BYTES; slot += SLOT_BYTES) {
            Held held = bySlot.get(slot);
            if (held == null || held.ticket != image.word(slot + SLOT_TICKET)) {
                heldWords -= held == null ? 0 : held.size;
                bySlot.remove(slot);
                copySlot(mapping, image, slot);
            }
        }
    }

    private void copySlot(MemorySegment mapping, Image image, int slot) {
        long ticket = image.word(slot + SLOT_TICKET);
        long ops = image.word(slot + SLOT_KEPT_OPS);
        if (ticket == 0 || ops < 0 || ops > StepOps.MOST || heldWords + ops * OP_WORDS > MOST_WORDS) {
            return;
        }
        long[] words = new long[(int) ops * OP_WORDS];
        for (int at = 0; at < words.length; at += WORDS_IN_PAGE) {
            long page = image.uint16(slot + SLOT_PAGES + at / WORDS_IN_PAGE * Short.BYTES) * STEP_PAGE_BYTES;
            if (page + STEP_PAGE_BYTES > mapping.byteSize()) {
                return;
            }
            MemorySegment.copy(mapping, JAVA_LONG, page, words, at, Math.min(WORDS_IN_PAGE, words.length - at));
        }
        VarHandle.acquireFence();
        if (mapping.get(JAVA_LONG, slot + SLOT_TICKET) == ticket) {
            bySlot.put(slot, new Held(ticket, words));
            heldWords += words.length;
        }
    }

    /** {@code tallies} has the row and the spec of each clean cell. A step with one that came after the image waits for the next read. */
    StepOps opsOf(int slot, Records<Variant> tallies) {
        Held held = bySlot.get(slot);
        if (held != null && held.ops == null && areAllKnown(held.words, tallies)) {
            long[] words = held.words;
            held.ops = words.length == 0
                    ? StepOps.NONE
                    : StepOps.onDemand(
                            words.length / OP_WORDS,
                            variantOf(words[0], tallies).deviceKey().device(),
                            ops -> decode(words, tallies, ops));
            held.words = new long[0];
        }
        return held == null || held.ops == null ? StepOps.NONE : held.ops;
    }

    private static boolean areAllKnown(long[] words, Records<Variant> tallies) {
        for (int at = 0; at < words.length; at += OP_WORDS) {
            if (tallies.get(cellOf(words[at])) == null) {
                return false;
            }
        }
        return true;
    }

    private static Variant variantOf(long word, Records<Variant> tallies) {
        return Objects.requireNonNull(tallies.get(cellOf(word)));
    }

    private static int cellOf(long word) {
        return bits(word, 0, OP_TIME_SHIFT) * RECORD_ALIGNMENT;
    }

    private static void decode(long[] words, Records<Variant> tallies, StepOps.Builder ops) {
        for (int at = 0; at < words.length; at += OP_WORDS) {
            Variant what = variantOf(words[at], tallies);
            long length = words[at + 1];
            ops.add(new StepOps.Op(
                    what.deviceKey(),
                    what.spec(),
                    words[at] >> OP_TIME_SHIFT == -1 ? StepOps.NO_START : words[at] >>> OP_TIME_SHIFT,
                    length >>> OP_TIME_SHIFT,
                    bits(length, OP_THREAD_SHIFT, OP_TIME_SHIFT),
                    bits(length, OP_REARMS_SHIFT, OP_THREAD_SHIFT),
                    bits(length, 0, OP_REARMS_SHIFT) != 0));
        }
    }

    private static int bits(long word, int from, int until) {
        return (int) (word >>> from & (1L << (until - from)) - 1);
    }
}
