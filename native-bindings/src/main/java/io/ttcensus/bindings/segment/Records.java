package io.ttcensus.bindings.segment;

import org.jspecify.annotations.Nullable;

/** Decoded records of one kind, by their offset in the segment. */
final class Records<T> {
    private final @Nullable Object[] slots;

    Records(int segmentBytes) {
        slots = new Object[segmentBytes / SegmentLayout.RECORD_ALIGNMENT];
    }

    void put(int offset, T record) {
        slots[offset / SegmentLayout.RECORD_ALIGNMENT] = record;
    }

    /** Of a record that is there. */
    void remove(int offset) {
        slots[offset / SegmentLayout.RECORD_ALIGNMENT] = null;
    }

    /** The offset may be anything. */
    @SuppressWarnings("unchecked")
    @Nullable
    T get(int offset) {
        int slot = offset / SegmentLayout.RECORD_ALIGNMENT;
        return offset >= 0 && offset % SegmentLayout.RECORD_ALIGNMENT == 0 && slot < slots.length
                ? (T) slots[slot]
                : null;
    }

    /** The record here if it equals {@code fresh}, or else that. */
    T sharing(int offset, T fresh) {
        T held = get(offset);
        return held != null && held.equals(fresh) ? held : fresh;
    }
}
