package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.BadSegmentException.require;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A segment's used part, copied to the heap and made consistent. Each cell's committed words stand in its first copy,
 * with the sequence 0, and a bracket or an incident that changed under the copy is blanked.
 */
final class Image {
    private static final int ATTEMPTS = 200;

    private final long[] words;
    private final StepPages pages;
    private boolean whole = true;

    private Image(int bytes, @Nullable Image spare, StepPages pages) {
        this.pages = pages;
        words = spare != null && spare.bytes() == bytes ? spare.words : new long[bytes / Long.BYTES];
    }

    /** A cell that will not hold still keeps its words from {@code previous}, or reads zero. {@code spare} may be overwritten. */
    static Image of(MemorySegment mapping, @Nullable Image previous, @Nullable Image spare, StepPages pages)
            throws BadSegmentException {
        long highWater = mapping.get(JAVA_LONG, SegmentLayout.HEADER_HIGH_WATER);
        VarHandle.acquireFence();
        require(
                highWater >= SegmentLayout.HEADER_BYTES
                        && highWater <= mapping.byteSize()
                        && highWater % SegmentLayout.RECORD_ALIGNMENT == 0,
                "its used size is impossible");
        // Walked before anything is copied, so that a wrong size never has the holes beyond the records touched.
        for (long at = previous == null ? SegmentLayout.HEADER_BYTES : previous.bytes(); at < highWater; ) {
            at += recordBytes(mapping.get(JAVA_LONG, at), highWater - at);
        }
        Image image = new Image((int) highWater, spare, pages);
        MemorySegment.copy(mapping, JAVA_LONG, 0, image.words, 0, image.words.length);
        for (int at = SegmentLayout.HEADER_BYTES; at < highWater; ) {
            int bytes = recordBytes(image.word(at), highWater - at);
            image.settle(mapping, at, previous);
            at += bytes;
        }
        return image;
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
        return words.length * Long.BYTES;
    }

    boolean isWhole() {
        return whole;
    }

    boolean sameAs(Image other) {
        return whole == other.whole && Arrays.equals(words, other.words);
    }

    /** Whether both have the same record at this offset, where one of this image's starts. */
    boolean sameRecord(Image other, int record) {
        int from = record / Long.BYTES;
        int to = from + int32(record + SegmentLayout.RECORD_BYTES) / Long.BYTES;
        return to <= other.words.length && Arrays.equals(words, from, to, other.words, from, to);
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

    private void settle(MemorySegment mapping, int record, @Nullable Image previous) {
        switch (kind(record)) {
            case SegmentLayout.KIND_CLEAN,
                    SegmentLayout.KIND_TROUBLE,
                    SegmentLayout.KIND_STEPS,
                    SegmentLayout.KIND_MARKED_STEPS -> settleCell(mapping, record, previous);
            case SegmentLayout.KIND_SPELLS ->
                settleSlots(
                        mapping, record + SegmentLayout.SPELLS_RING, SegmentLayout.SPELLS, SegmentLayout.SPELL_BYTES);
            case SegmentLayout.KIND_LOG -> {
                settleSlots(
                        mapping,
                        record + SegmentLayout.LOG_TIMINGS,
                        SegmentLayout.STEP_TIMES,
                        SegmentLayout.TIMING_BYTES);
                settleSlots(
                        mapping, record + SegmentLayout.LOG_SLOTS, SegmentLayout.STEP_SLOTS, SegmentLayout.SLOT_BYTES);
                pages.copy(mapping, this, record);
            }
            case SegmentLayout.KIND_BRACKETS ->
                settleSlots(
                        mapping,
                        record + SegmentLayout.BRACKETS_OPEN,
                        SegmentLayout.OPEN_BRACKETS,
                        SegmentLayout.BRACKET_BYTES);
            case SegmentLayout.KIND_INCIDENTS ->
                settleSlots(
                        mapping,
                        record + SegmentLayout.INCIDENTS_RING,
                        SegmentLayout.INCIDENTS,
                        SegmentLayout.INCIDENT_BYTES);
            default -> {}
        }
    }

    private void settleCell(MemorySegment mapping, int record, @Nullable Image previous) {
        int guard = record + SegmentLayout.CELL_SEQUENCE;
        int copies = record + SegmentLayout.CELL_COPIES;
        int first = copies / Long.BYTES;
        Arrays.fill(words, guard / Long.BYTES, first + 2 * SegmentLayout.CELL_WORDS, 0);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long sequence = mapping.get(JAVA_LONG, guard);
            VarHandle.acquireFence();
            long committed = copies + (sequence & 1) * SegmentLayout.COPY_BYTES;
            MemorySegment.copy(mapping, JAVA_LONG, committed, words, first, SegmentLayout.CELL_WORDS);
            VarHandle.acquireFence();
            if (mapping.get(JAVA_LONG, guard) == sequence) {
                return;
            }
        }
        whole = false;
        for (int i = first; i < first + SegmentLayout.CELL_WORDS; i++) {
            words[i] = previous != null && i < previous.words.length ? previous.words[i] : 0;
        }
    }

    /** Slots whose first word is 0 while they are written and never repeats. */
    private void settleSlots(MemorySegment mapping, int first, int count, int slotBytes) {
        for (int slot = first; slot < first + count * slotBytes; slot += slotBytes) {
            long guard = word(slot);
            int index = slot / Long.BYTES;
            if (guard != 0) {
                VarHandle.acquireFence();
                MemorySegment.copy(mapping, JAVA_LONG, slot, words, index, slotBytes / Long.BYTES);
                VarHandle.acquireFence();
                words[index] = mapping.get(JAVA_LONG, slot) == guard ? guard : 0;
            }
        }
    }
}
