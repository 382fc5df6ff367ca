package io.ttcensus.census.model;

import org.jspecify.annotations.Nullable;

/** Identifies a per-chip row, the smallest unit that is counted: one key, on one chip, at one batch depth. */
public record DeviceKey(Key key, long device, long depth) {
    public static DeviceKey unbatched(Key key, long device) {
        return new DeviceKey(key, device, 1);
    }

    public boolean isBatched() {
        return depth > 1;
    }

    /** Hand-written for speed, as in {@link Key}. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeviceKey that && device == that.device && depth == that.depth && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return (key.hashCode() * 67 + (int) depth) * 67 + (int) device;
    }
}
