package io.ttcensus.census.model;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The clean, unbatched descriptors of one row on one chip that have the same spec.
 *
 * @param spec the text that identifies it, in the format of {@link OpSpec}
 * @param given the same spec as an object, where the source has one
 */
public record Variant(
        DeviceKey deviceKey, String spec, @Nullable OpSpec given) {
    /** The most specs that one process or profile has. An op of any other is counted in its row alone. */
    public static final int MAX_SPECS = 8192;

    public static final int MAX_SPEC_BYTES = 4095;

    public Variant(DeviceKey deviceKey, String spec) {
        this(deviceKey, spec, null);
    }

    /** Empty where the text cannot be read. */
    public Optional<OpSpec> opSpec() {
        return given != null ? Optional.of(given) : OpSpec.parse(spec);
    }

    /** Hand-written for speed, as in {@link Key}. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Variant that && deviceKey.equals(that.deviceKey) && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return 31 * deviceKey.hashCode() + spec.hashCode();
    }
}
