package io.ttcensus.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The kernel's own files for PCI cards under a folder: each has its own port, a healthy link and no driver. */
public record BusTree(CapturedTree tree) {
    public BusTree(Path root) {
        this(new CapturedTree(root));
    }

    /** A Blackhole on sixteen lanes of PCIe 5.0. Returns its folder, whose parent is its port's. */
    public Path addCard(String address) throws IOException {
        Path port = tree.root().resolve("sys/devices/pci0000:00/port-of-" + address);
        Path card = port.resolve(address);
        for (Path end : List.of(port, card)) {
            link(end, "max", 16, "32.0");
            link(end, "current", 16, "32.0");
            errors(end, 0, 0, 0);
        }
        tree.write(card.resolve("vendor"), "0x1e52").write(card.resolve("device"), "0xb140");
        tree.write(card.resolve("subsystem_device"), "0x0040").write(card.resolve("numa_node"), -1);
        Path bus = Files.createDirectories(tree.root().resolve("sys/bus/pci/devices"));
        Files.createSymbolicLink(bus.resolve(address), bus.relativize(card));
        return card;
    }

    /** {@code which} is {@code current} or {@code max}. */
    public void link(Path end, String which, int lanes, String gigatransfers) {
        tree.write(end.resolve(which + "_link_width"), lanes);
        tree.write(end.resolve(which + "_link_speed"), gigatransfers + " GT/s PCIe");
    }

    public void leaveTheBus(Path card) {
        tree.write(card.resolve("current_link_width"), 63).write(card.resolve("max_link_width"), 63);
        tree.write(card.resolve("current_link_speed"), "Unknown");
    }

    /** The other lines do not add up to the totals, as the kernel's need not. */
    public void errors(Path end, long correctable, long nonfatal, long fatal) {
        tree.write(
                end.resolve("aer_dev_correctable"), "RxErr 0\nBadTLP 9\n".repeat(8) + "TOTAL_ERR_COR " + correctable);
        tree.write(end.resolve("aer_dev_nonfatal"), "Undefined 0\nDLP 9\nTOTAL_ERR_NONFATAL " + nonfatal);
        tree.write(end.resolve("aer_dev_fatal"), "Undefined 0\nDLP 9\nTOTAL_ERR_FATAL " + fatal);
    }

    public void bind(Path card, String driver) throws IOException {
        Files.createSymbolicLink(card.resolve("driver"), Path.of("../../../../bus/pci/drivers", driver));
    }

    public void hugePages(int total, int free) {
        Path folder = tree.root().resolve("sys/kernel/mm/hugepages/hugepages-1048576kB");
        tree.write(folder.resolve("nr_hugepages"), total).write(folder.resolve("free_hugepages"), free);
    }
}
