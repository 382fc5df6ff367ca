package io.ttcensus.bindings.driver;

import java.util.Optional;

/**
 * The answers to {@code GET_DEVICE_INFO} and {@code GET_DRIVER_INFO}.
 *
 * @param pciAddress as sysfs writes it, such as {@code 0000:01:00.0}
 * @param driverVersion without any suffix; drivers before 2.0.0 do not tell it
 */
public record NodeInfo(
        PciId device, PciId subsystem, String pciAddress, long interfaceVersion, Optional<String> driverVersion) {

    /** A vendor's number and that vendor's number for a product. */
    public record PciId(int vendor, int product) {
        /** As {@code lspci -n} writes it, such as {@code 1e52:b140}. */
        public String text() {
            return "%04x:%04x".formatted(vendor, product);
        }
    }
}
