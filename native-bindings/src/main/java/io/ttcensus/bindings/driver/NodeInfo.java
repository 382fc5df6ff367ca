package io.ttcensus.bindings.driver;

import java.util.Optional;

/**
 * The answers to {@code GET_DEVICE_INFO} and {@code GET_DRIVER_INFO}.
 *
 * @param device the vendor's and the product's number as {@code lspci -n} writes them, such as {@code 1e52:b140}
 * @param pciAddress as sysfs writes it, such as {@code 0000:01:00.0}
 * @param driverVersion without any suffix; drivers before 2.0.0 do not report it
 */
public record NodeInfo(
        String device, String subsystem, String pciAddress, long interfaceVersion, Optional<String> driverVersion) {}
