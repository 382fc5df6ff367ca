package io.ttcensus.agent.source.card;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * A Tenstorrent PCI function as the kernel's own files show it, with or without a driver. Reading them neither opens nor
 * maps the card. A text that is not known is empty.
 *
 * @param driver the kernel driver that has it; empty under a user-space driver that needs none
 * @param iommuMode its IOMMU group's type as the kernel names it, or {@code none} where it is in no group
 */
public record PciCard(String address, String architecture, String driver, OptionalLong numaNode, String iommuMode) {
    static final String BLACKHOLE = "blackhole";

    private static final String VENDOR = "0x1e52";
    private static final String NO_IOMMU = "none";
    private static final Map<String, String> ARCHITECTURES =
            Map.of("0xb140", BLACKHOLE, "0x401e", "wormhole", "0xfaca", "grayskull");

    /** The cards, sorted by address. This reads from no device, so no card can block it. */
    public static List<PciCard> list(Path root) throws IOException {
        try (Stream<Path> functions = Files.list(busFolder(root))) {
            return functions
                    .filter(function ->
                            Attribute.text(function.resolve("vendor")).equals(Optional.of(VENDOR)))
                    .sorted()
                    .map(PciCard::read)
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    public static Path busFolder(Path root) {
        return root.resolve("sys/bus/pci/devices");
    }

    static String architectureOf(Path function) {
        return ARCHITECTURES.getOrDefault(
                Attribute.text(function.resolve("device")).orElse(""), "");
    }

    private static PciCard read(Path function) {
        Path group = function.resolve("iommu_group");
        return new PciCard(
                String.valueOf(function.getFileName()),
                architectureOf(function),
                driverOf(function),
                Attribute.number(function.resolve("numa_node")),
                Files.exists(group, LinkOption.NOFOLLOW_LINKS)
                        ? Attribute.text(group.resolve("type")).orElse("")
                        : NO_IOMMU);
    }

    private static String driverOf(Path function) {
        try {
            return String.valueOf(
                    Files.readSymbolicLink(function.resolve("driver")).getFileName());
        } catch (IOException e) {
            return "";
        }
    }

    public boolean hasTtKmd() {
        return driver.equals("tenstorrent");
    }

    /** Without an IOMMU that translates, a runtime's buffers on the host must lie in huge pages. */
    public boolean needsHugePages() {
        return iommuMode.equals(NO_IOMMU) || iommuMode.equals("identity");
    }
}
