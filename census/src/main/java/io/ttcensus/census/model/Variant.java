package io.ttcensus.census.model;

import org.jspecify.annotations.Nullable;

/**
 * Those of a row's clean, unbatched descriptors on one chip that are really alike.
 *
 * @param spec what its source says of the op, in the words that {@link OpSpec} reads
 */
public record Variant(DeviceKey deviceKey, String spec) {
    /** The most specs that one process or profile has. An op of any other is counted in its row alone. */
    public static final int MOST_SPECS = 8192;

    public static final int MOST_SPEC_BYTES = 4095;

    /** Written out, as a key's are. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Variant that && deviceKey.equals(that.deviceKey) && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return 31 * deviceKey.hashCode() + spec.hashCode();
    }
}
