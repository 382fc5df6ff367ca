package io.ttcensus.bindings.segment;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decoded records of one kind, by their offset in the segment. One thread adds them, and any may read. */
final class Records<T> {
    private volatile @Nullable Object[] slots = new Object[0];

    void put(int offset, T record) {
        int slot = offset / SegmentLayout.RECORD_ALIGNMENT;
        if (slot >= slots.length) {
            slots = Arrays.copyOf(slots, slot + slot / 4 + 1);
        }
        slots[slot] = record;
    }

    /** Returns null for any offset that has no such record. */
    @SuppressWarnings("unchecked")
    @Nullable
    T get(int offset) {
        int slot = offset / SegmentLayout.RECORD_ALIGNMENT;
        return offset >= 0 && offset % SegmentLayout.RECORD_ALIGNMENT == 0 && slot < slots.length
                ? (T) slots[slot]
                : null;
    }
}
