package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.BadSegmentException.require;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.BitSet;

/**
 * A consistent copy of a segment's records on the heap, updated in place. Each counter block has its committed counters in
 * its first copy and the sequence 0. A slot that changed while it was being copied is blanked. Keys never change, and are
 * copied once.
 */
final class Image {
    private static final int ATTEMPTS = 200;
    /** A direct buffer, because a channel would otherwise allocate and keep one as large as the largest write. */
    private static final ThreadLocal<ByteBuffer> CHUNK =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(128 << 10).order(ByteOrder.nativeOrder()));

    final StepPages pages = new StepPages();
    private final MemorySegment mapping;

    /** The same memory, as a buffer. Code from the JVM's C1 compiler reads single words far faster through it. */
    private final LongBuffer live;

    /** By record, in units of their alignment. */
    private final BitSet changed = new BitSet();

    private long[] words = new long[0];
    private long[] scratch = new long[0];
    private int bytes;
    private boolean whole = true;
    private boolean hasChangedTexts;

    Image(MemorySegment mapping) {
        this.mapping = mapping;

        live = mapping.asByteBuffer().order(ByteOrder.nativeOrder()).asLongBuffer();
    }

    /** Returns whether anything has changed. A counter block that changes too fast to read keeps its earlier values. */
    boolean refresh() throws BadSegmentException {
        int known = bytes;
        boolean wasWhole = whole;
        whole = true;
        hasChangedTexts = false;
        changed.clear();
        // The second pass takes in the records that were added meanwhile, to which a timeline may already refer.
        int at = SegmentLayout.HEADER_BYTES;
        for (int pass = 0; pass < 2; pass++) {
            extendTo(highWater());
            while (at < bytes) {
                long head = live.get(at / Long.BYTES);
                require(head == word(at), "a record has been overwritten");
                int size = at < known ? (int) (head >>> Integer.SIZE) : recordBytes(head, bytes - at);
                update(at, size, at >= known);
                at += size;
            }
        }
        copyAgain(0, SegmentLayout.HEADER_BYTES);
        return bytes != known || whole != wasWhole || !changed.isEmpty();
    }

    private int highWater() throws BadSegmentException {
        long highWater = live.get(SegmentLayout.HEADER_HIGH_WATER / Long.BYTES);
        VarHandle.acquireFence();
        require(
                highWater >= Math.max(bytes, SegmentLayout.HEADER_BYTES)
                        && highWater <= mapping.byteSize()
                        && highWater % SegmentLayout.RECORD_ALIGNMENT == 0,
                "its used size is impossible");
        return (int) highWater;
    }

    private void extendTo(int highWater) throws BadSegmentException {
        // Check the sizes before copying, so that a corrupt size cannot make us touch the holes beyond the records.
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

    static int recordBytes(long head, long available) throws BadSegmentException {
        int kind = (int) head & ~SegmentLayout.V1_WITHOUT_TILES;
        int bytes = (int) (head >>> Integer.SIZE);
        require(
                bytes >= SegmentLayout.minBytes(kind)
                        && bytes <= available
                        && bytes % SegmentLayout.RECORD_ALIGNMENT == 0,
                "a record's size is impossible");
        return bytes;
    }

    int bytes() {
        return bytes;
    }

    /** A probe never changes a text. If one has changed anyway, whatever was decoded earlier is out of date. */
    boolean hasChangedTexts() {
        return hasChangedTexts;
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
        return int32(record + SegmentLayout.RECORD_KIND) & ~SegmentLayout.V1_WITHOUT_TILES;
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

    /** Writes a valid segment without timelines. */
    void writeTo(WritableByteChannel file) throws IOException {
        ByteBuffer chunk = CHUNK.get();
        for (int at = 0; at < bytes; at += chunk.capacity()) {
            chunk.clear().limit(Math.min(chunk.capacity(), bytes - at));
            chunk.asLongBuffer().put(words, at / Long.BYTES, chunk.remaining() / Long.BYTES);
            if (at == 0) {
                chunk.putLong(SegmentLayout.HEADER_FILE_BYTES, bytes).putLong(SegmentLayout.HEADER_HIGH_WATER, bytes);
            }
            while (chunk.hasRemaining()) {
                file.write(chunk);
            }
        }
    }

    private void update(int record, int size, boolean isNew) {
        switch (kind(record)) {
            case SegmentLayout.KIND_KEY, SegmentLayout.KIND_VARIANT -> {}
            case SegmentLayout.KIND_TEXT, SegmentLayout.KIND_SPEC -> {
                copyAgain(record, size);
                hasChangedTexts |= hasChanged(record);
            }
            case SegmentLayout.KIND_CLEAN,
                    SegmentLayout.KIND_UNCLEAN,
                    SegmentLayout.KIND_STEPS,
                    SegmentLayout.KIND_V1_MARKED_STEPS -> copyCounters(record, SegmentLayout.copyWords(size), isNew);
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
            recheckSlotsOf(record);
        }
        if (!Arrays.equals(words, first, first + count, scratch, 0, count)) {
            changed.set(record / SegmentLayout.RECORD_ALIGNMENT);
        }
    }

    private void recheckSlotsOf(int record) {
        switch (kind(record)) {
            case SegmentLayout.KIND_PERIODS ->
                recheckSlots(record + SegmentLayout.PERIODS_RING, SegmentLayout.PERIODS, SegmentLayout.PERIOD_BYTES);
            case SegmentLayout.KIND_LOG, SegmentLayout.KIND_V1_LOG -> {
                SegmentLayout.Log log = SegmentLayout.logOf(kind(record));
                recheckSlots(record + SegmentLayout.LOG_RING, SegmentLayout.STEP_RECORDS, log.timingBytes());
                recheckSlots(record + log.slotsAt(), log.slotCount(), SegmentLayout.SLOT_BYTES);
                pages.copy(mapping, this, record);
            }
            case SegmentLayout.KIND_REQUESTS ->
                recheckSlots(record + SegmentLayout.REQUESTS_GAPS, SegmentLayout.GAP_SLOTS, SegmentLayout.GAP_BYTES);
            case SegmentLayout.KIND_BRACKETS ->
                recheckSlots(
                        record + SegmentLayout.BRACKETS_OPEN, SegmentLayout.OPEN_BRACKETS, SegmentLayout.BRACKET_BYTES);
            case SegmentLayout.KIND_EVENTS ->
                recheckSlots(record + SegmentLayout.EVENTS_RING, SegmentLayout.EVENTS, SegmentLayout.EVENT_BYTES);
            default -> {}
        }
    }

    private void copyCounters(int record, int count, boolean isNew) {
        scratch = scratch.length < count ? new long[count] : scratch;
        int guard = (record + SegmentLayout.BLOCK_SEQUENCE) / Long.BYTES;
        int first = (record + SegmentLayout.BLOCK_COPIES) / Long.BYTES;
        if (isNew) {
            Arrays.fill(words, guard, first + 2 * count, 0);
        }
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long sequence = live.get(guard);
            VarHandle.acquireFence();
            int committed = first + (int) (sequence & 1) * count;
            long difference = 0;
            for (int i = 0; i < count; i++) {
                scratch[i] = live.get(committed + i);
                difference |= scratch[i] ^ words[first + i];
            }
            VarHandle.acquireFence();
            if (live.get(guard) == sequence) {
                if (difference != 0) {
                    System.arraycopy(scratch, 0, words, first, count);
                    changed.set(record / SegmentLayout.RECORD_ALIGNMENT);
                }
                return;
            }
        }
        whole = false;
    }

    /** Copies slots again and blanks those that changed. A slot's first word is 0 while it is written, and never repeats. */
    private void recheckSlots(int first, int count, int slotBytes) {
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
