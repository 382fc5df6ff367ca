package io.ttcensus.bindings.segment;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decoded records of one kind, by their offset in the segment. */
final class Records<T> {
    private @Nullable Object[] slots;

    Records() {
        this(new Object[0]);
    }

    private Records(@Nullable Object[] slots) {
        this.slots = slots;
    }

    void put(int offset, T record) {
        int slot = offset / SegmentLayout.RECORD_ALIGNMENT;
        if (slot >= slots.length) {
            slots = Arrays.copyOf(slots, slot + slot / 4 + 1);
        }
        slots[slot] = record;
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

    /** For another thread, which may read the immutable records that are here now while more are put. */
    Records<T> asNow() {
        return new Records<>(slots);
    }
}
