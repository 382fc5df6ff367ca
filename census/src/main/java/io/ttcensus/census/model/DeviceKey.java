package io.ttcensus.census.model;

import org.jspecify.annotations.Nullable;

/** The finest grain that is counted: one key, on one chip, at one batch depth. */
public record DeviceKey(Key key, long device, long depth) {
    public static DeviceKey unbatched(Key key, long device) {
        return new DeviceKey(key, device, 1);
    }

    public boolean isBatched() {
        return depth > 1;
    }

    /** Written out, as a key's are. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeviceKey that && device == that.device && depth == that.depth && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return (key.hashCode() * 67 + (int) depth) * 67 + (int) device;
    }
}
