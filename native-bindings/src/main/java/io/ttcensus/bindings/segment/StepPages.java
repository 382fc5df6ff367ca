package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.SegmentLayout.OP_REARMS_SHIFT;
import static io.ttcensus.bindings.segment.SegmentLayout.OP_THREAD_SHIFT;
import static io.ttcensus.bindings.segment.SegmentLayout.OP_TIME_SHIFT;
import static io.ttcensus.bindings.segment.SegmentLayout.OP_WORDS;
import static io.ttcensus.bindings.segment.SegmentLayout.RECORD_ALIGNMENT;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_KEPT_OPS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_NUMBER;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_PAGES;
import static io.ttcensus.bindings.segment.SegmentLayout.STEP_PAGE_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.Variant;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the ops of a segment's timelines from its pages. Each timeline is copied and decoded once. */
final class StepPages {
    private static final int WORDS_IN_PAGE = STEP_PAGE_BYTES / Long.BYTES;
    private static final long MAX_WORDS = (18 << 20) / Long.BYTES;

    private final Map<Integer, Held> bySlot = new HashMap<>();
    private long heldWords;
    private long mostWords = MAX_WORDS;

    private static final class Held {
        final long number;
        final int size;
        long[] words;

        @Nullable
        StepOps ops;

        Held(long number, long[] words) {
            this.number = number;
            this.size = words.length;
            this.words = words;
        }
    }

    /** Timelines past this are left out. Pages that were given up must not be touched, so the limit is then 0. */
    void limitTo(long bytes) {
        mostWords = Math.min(MAX_WORDS, bytes / Long.BYTES);
        if (heldWords > mostWords) {
            bySlot.clear();
            heldWords = 0;
        }
    }

    /** Copies the ops of a log's new steps. Those that change meanwhile, or that the file lacks, are left out. */
    void copy(MemorySegment mapping, Image image, int log) {
        for (int slot : SegmentLayout.logOf(image.kind(log)).slots(log).toArray()) {
            Held held = bySlot.get(slot);
            if (held == null || held.number != image.word(slot + SLOT_NUMBER)) {
                heldWords -= held == null ? 0 : held.size;
                bySlot.remove(slot);
                copySlot(mapping, image, slot);
            }
        }
    }

    private void copySlot(MemorySegment mapping, Image image, int slot) {
        long number = image.word(slot + SLOT_NUMBER);
        long ops = image.word(slot + SLOT_KEPT_OPS);
        if (number == 0 || ops < 0 || ops > StepOps.MAX_OPS || heldWords + ops * OP_WORDS > mostWords) {
            return;
        }
        long[] words = new long[(int) ops * OP_WORDS];
        for (int at = 0; at < words.length; at += WORDS_IN_PAGE) {
            long page = (image.int32(slot + SLOT_PAGES + at / WORDS_IN_PAGE * Short.BYTES) & 0xFFFFL) * STEP_PAGE_BYTES;
            if (page + STEP_PAGE_BYTES > mapping.byteSize()) {
                return;
            }
            MemorySegment.copy(mapping, JAVA_LONG, page, words, at, Math.min(WORDS_IN_PAGE, words.length - at));
        }
        VarHandle.acquireFence();
        if (mapping.get(JAVA_LONG, slot + SLOT_NUMBER) == number) {
            bySlot.put(slot, new Held(number, words));
            heldWords += words.length;
        }
    }

    /** {@code blocks} has the row and the spec of each clean counter block. A timeline that names an unknown block has no ops. */
    StepOps opsOf(int slot, Records<Variant> blocks) {
        Held held = bySlot.get(slot);
        if (held != null && held.ops == null && areAllKnown(held.words, blocks)) {
            long[] words = held.words;
            held.ops = words.length == 0
                    ? StepOps.NONE
                    : StepOps.onDemand(
                            words.length / OP_WORDS,
                            variantOf(words[0], blocks).deviceKey().device(),
                            ops -> decode(words, blocks, ops));
            held.words = new long[0];
        }
        return held == null || held.ops == null ? StepOps.NONE : held.ops;
    }

    private static boolean areAllKnown(long[] words, Records<Variant> blocks) {
        for (int at = 0; at < words.length; at += OP_WORDS) {
            if (blocks.get(blockOf(words[at])) == null) {
                return false;
            }
        }
        return true;
    }

    private static Variant variantOf(long word, Records<Variant> blocks) {
        return Objects.requireNonNull(blocks.get(blockOf(word)));
    }

    private static int blockOf(long word) {
        return bits(word, 0, OP_TIME_SHIFT) * RECORD_ALIGNMENT;
    }

    private static void decode(long[] words, Records<Variant> blocks, StepOps.Builder ops) {
        for (int at = 0; at < words.length; at += OP_WORDS) {
            Variant what = variantOf(words[at], blocks);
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
