package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.BadSegmentException.require;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;

/**
 * A segment's used part, copied to the heap, made consistent, and brought up to date in place. Each cell's committed words
 * stand in its first copy, with the sequence 0, and a bracket or an incident that changed under the copy is blanked. Keys
 * never change, and are copied once.
 */
final class Image {
    private static final int ATTEMPTS = 200;

    private final MemorySegment mapping;

    /** The same memory, whose single words the quick compiler reads far faster. */
    private final LongBuffer live;

    private final StepPages pages;

    /** By record, in units of their alignment. */
    private final BitSet changed = new BitSet();

    private long[] words = new long[0];
    private long[] scratch = new long[SegmentLayout.CELL_WORDS];
    private int bytes;
    private boolean whole = true;
    private boolean hasOtherTexts;

    Image(MemorySegment mapping, StepPages pages) {
        this.mapping = mapping;
        this.pages = pages;
        live = mapping.asByteBuffer().order(ByteOrder.nativeOrder()).asLongBuffer();
    }

    /** Returns whether anything has changed. A cell that will not hold still keeps its words, or reads zero. */
    boolean refresh() throws BadSegmentException {
        long highWater = live.get(SegmentLayout.HEADER_HIGH_WATER / Long.BYTES);
        VarHandle.acquireFence();
        require(
                highWater >= Math.max(bytes, SegmentLayout.HEADER_BYTES)
                        && highWater <= mapping.byteSize()
                        && highWater % SegmentLayout.RECORD_ALIGNMENT == 0,
                "its used size is impossible");
        int known = bytes;
        boolean wasWhole = whole;
        whole = true;
        hasOtherTexts = false;
        changed.clear();
        extendTo((int) highWater);
        copyAgain(0, SegmentLayout.HEADER_BYTES);
        for (int at = SegmentLayout.HEADER_BYTES; at < bytes; ) {
            long head = live.get(at / Long.BYTES);
            require(head == word(at), "a record has been overwritten");
            int size = at < known ? (int) (head >>> Integer.SIZE) : recordBytes(head, bytes - at);
            settle(at, size, at >= known);
            at += size;
        }
        return bytes != known || whole != wasWhole || !changed.isEmpty();
    }

    private void extendTo(int highWater) throws BadSegmentException {
        // Walked before anything is copied, so that a wrong size never has the holes beyond the records touched.
        for (int at = Math.max(bytes, SegmentLayout.HEADER_BYTES); at < highWater; ) {
            at += recordBytes(live.get(at / Long.BYTES), highWater - at);
        }
        int count = highWater / Long.BYTES;
        if (count > words.length) {
            words = Arrays.copyOf(words, bytes == 0 ? count : count + count / 16);
        }
        live.get(bytes / Long.BYTES, words, bytes / Long.BYTES, count - bytes / Long.BYTES);
        bytes = highWater;
    }

    private static int recordBytes(long head, long room) throws BadSegmentException {
        int kind = (int) head & ~SegmentLayout.WITHOUT_TILES;
        int bytes = (int) (head >>> Integer.SIZE);
        require(
                bytes >= SegmentLayout.leastBytes(kind) && bytes <= room && bytes % SegmentLayout.RECORD_ALIGNMENT == 0,
                "a record's size is impossible");
        return bytes;
    }

    int bytes() {
        return bytes;
    }

    /** No probe changes a text, so what was decoded before this refresh no longer holds. */
    boolean hasOtherTexts() {
        return hasOtherTexts;
    }

    boolean isWhole() {
        return whole;
    }

    /** Whether the last refresh changed a record that was there before it. */
    boolean hasChanged(int record) {
        return changed.get(record / SegmentLayout.RECORD_ALIGNMENT);
    }

    long word(int offset) {
        return words[offset / Long.BYTES];
    }

    int int32(int offset) {
        return (int) (word(offset) >>> (offset % Long.BYTES * Byte.SIZE));
    }

    int kind(int record) {
        return int32(record + SegmentLayout.RECORD_KIND) & ~SegmentLayout.WITHOUT_TILES;
    }

    long uint16(int offset) {
        return int32(offset) & 0xFFFF;
    }

    long uint32(int offset) {
        return Integer.toUnsignedLong(int32(offset));
    }

    byte[] slice(int offset, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) int32(offset + i);
        }
        return bytes;
    }

    /** Fills what remains of the buffer, and leaves its position alone. */
    void copy(int offset, ByteBuffer into) {
        into.asLongBuffer().put(words, offset / Long.BYTES, into.remaining() / Long.BYTES);
    }

    private void settle(int record, int size, boolean isNew) {
        switch (kind(record)) {
            case SegmentLayout.KIND_KEY, SegmentLayout.KIND_VARIANT -> {}
            case SegmentLayout.KIND_TEXT, SegmentLayout.KIND_SPEC -> {
                copyAgain(record, size);
                hasOtherTexts |= hasChanged(record);
            }
            case SegmentLayout.KIND_CLEAN,
                    SegmentLayout.KIND_TROUBLE,
                    SegmentLayout.KIND_STEPS,
                    SegmentLayout.KIND_MARKED_STEPS -> settleCell(record, isNew);
            default -> copyAgain(record, size);
        }
    }

    private void copyAgain(int record, int size) {
        int first = record / Long.BYTES;
        int count = size / Long.BYTES;
        scratch = scratch.length < count ? new long[count] : scratch;
        System.arraycopy(words, first, scratch, 0, count);
        live.get(first, words, first, count);
        if (record > 0) {
            settleSlotsOf(record);
        }
        if (!Arrays.equals(words, first, first + count, scratch, 0, count)) {
            changed.set(record / SegmentLayout.RECORD_ALIGNMENT);
        }
    }

    private void settleSlotsOf(int record) {
        switch (kind(record)) {
            case SegmentLayout.KIND_SPELLS ->
                settleSlots(record + SegmentLayout.SPELLS_RING, SegmentLayout.SPELLS, SegmentLayout.SPELL_BYTES);
            case SegmentLayout.KIND_LOG -> {
                settleSlots(record + SegmentLayout.LOG_TIMINGS, SegmentLayout.STEP_TIMES, SegmentLayout.TIMING_BYTES);
                settleSlots(record + SegmentLayout.LOG_SLOTS, SegmentLayout.STEP_SLOTS, SegmentLayout.SLOT_BYTES);
                pages.copy(mapping, this, record);
            }
            case SegmentLayout.KIND_BRACKETS ->
                settleSlots(
                        record + SegmentLayout.BRACKETS_OPEN, SegmentLayout.OPEN_BRACKETS, SegmentLayout.BRACKET_BYTES);
            case SegmentLayout.KIND_INCIDENTS ->
                settleSlots(
                        record + SegmentLayout.INCIDENTS_RING, SegmentLayout.INCIDENTS, SegmentLayout.INCIDENT_BYTES);
            default -> {}
        }
    }

    private void settleCell(int record, boolean isNew) {
        int guard = (record + SegmentLayout.CELL_SEQUENCE) / Long.BYTES;
        int first = (record + SegmentLayout.CELL_COPIES) / Long.BYTES;
        if (isNew) {
            Arrays.fill(words, guard, first + 2 * SegmentLayout.CELL_WORDS, 0);
        }
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long sequence = live.get(guard);
            VarHandle.acquireFence();
            int committed = first + (int) (sequence & 1) * SegmentLayout.CELL_WORDS;
            long difference = 0;
            for (int i = 0; i < SegmentLayout.CELL_WORDS; i++) {
                scratch[i] = live.get(committed + i);
                difference |= scratch[i] ^ words[first + i];
            }
            VarHandle.acquireFence();
            if (live.get(guard) == sequence) {
                if (difference != 0) {
                    System.arraycopy(scratch, 0, words, first, SegmentLayout.CELL_WORDS);
                    changed.set(record / SegmentLayout.RECORD_ALIGNMENT);
                }
                return;
            }
        }
        whole = false;
    }

    /** Slots whose first word is 0 while they are written and never repeats. */
    private void settleSlots(int first, int count, int slotBytes) {
        for (int slot = first; slot < first + count * slotBytes; slot += slotBytes) {
            long guard = word(slot);
            int index = slot / Long.BYTES;
            if (guard != 0) {
                VarHandle.acquireFence();
                live.get(index, words, index, slotBytes / Long.BYTES);
                VarHandle.acquireFence();
                words[index] = live.get(index) == guard ? guard : 0;
            }
        }
    }
}
