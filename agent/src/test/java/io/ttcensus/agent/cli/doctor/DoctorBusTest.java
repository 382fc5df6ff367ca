package io.ttcensus.agent.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.BusTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorBusTest extends OnAHost {
    private static final String ADDRESS = "0000:c1:00.0";

    private BusTree bus;
    private Path card;

    @BeforeEach
    void layOutACardWithoutADriver() throws IOException {
        bus = new BusTree(root);
        card = bus.addCard(ADDRESS);
    }

    @Test
    void aCardThatAUserSpaceDriverRunsIsNoFailure() throws IOException {
        write("sys/bus/pci/devices/0000:00:02.0/vendor", "0x8086");
        bus.tree().write(card.resolve("numa_node"), 1).write(card.resolve("iommu_group/type"), "DMA");
        assertFinds("cards", "ok", ADDRESS, "user-space driver", "x16 at 32 GT/s; NUMA node 1; IOMMU mode DMA");
        assertFinds("driver", "warning", "none while a user-space driver runs a card", "low power");

        write("sys/module/tenstorrent/version", "2.10.0");
        assertFinds("cards", "warning", "not bound to tt-kmd", "none if a user-space driver runs it");
        bus.bind(card, "vfio-pci");
        assertFinds("cards", "ok", "vfio-pci");
    }

    @Test
    void aCardThatLeftTheBusIsAFailureWithoutADriverToo() {
        bus.leaveTheBus(card);
        assertFinds("cards", "failure", ADDRESS, "all ones");
    }

    @ParameterizedTest
    @CsvSource({
        "0x0040, 4, 32.0, 16, 32.0, warning, 4 of its 16 PCIe lanes",
        "0x0040, 16, 2.5, 16, 16.0, warning, at 2.5 GT/s that should reach 16 GT/s",
        "0x0040, 8, 16.0, 8, 16.0, ok, 'x8 at 16 GT/s, which its slot limits'",
        "0x0047, 1, 16.0, 16, 32.0, ok, x1 at 16 GT/s",
        "0x0047, 1, 2.5, 16, 32.0, warning, should reach 16 GT/s"
    })
    void aLinkIsJudgedByWhatBothItsEndsCanDo(
            String subsystem, int lanes, String speed, int portLanes, String portSpeed, String status, String words) {
        bus.tree().write(card.resolve("subsystem_device"), subsystem);
        bus.link(card, "current", lanes, speed);
        bus.link(card.getParent(), "max", portLanes, portSpeed);
        assertFinds("cards", status, words);
    }

    @ParameterizedTest
    @CsvSource({
        "., 100, 0, 0, ok, 100 correctable PCIe errors",
        "., 101, 0, 0, warning, 101 correctable PCIe errors",
        "., 0, 1, 0, warning, 1 nonfatal PCIe error",
        ".., 0, 0, 2, warning, on a port that has reported 2 fatal PCIe errors"
    })
    void errorsAtEitherEndAreCounted(
            String end, int correctable, int nonfatal, int fatal, String status, String words) {
        bus.errors(card.resolve(end), correctable, nonfatal, fatal);
        assertFinds("cards", status, words);
    }

    @Test
    void aCardNeedsAHugePageOrAnIommuThatTranslates() {
        assertFinds("huge-pages", "warning", "0 huge pages", "hugepages=1");
        bus.tree().write(card.resolve("iommu_group/type"), "DMA-FQ");
        assertFinds("huge-pages", "ok", "no card");
        bus.tree().write(card.resolve("iommu_group/type"), "identity");
        assertFinds("huge-pages", "warning", "1 card");
        bus.hugePages(1, 0);
        assertFinds("huge-pages", "ok", "1 huge page of 1 GiB, 0 free");
    }

    @Test
    void aBusThatCannotBeListedIsSaid() throws IOException {
        Path list = root.resolve("sys/bus/pci/devices");
        Files.move(list, root.resolve("moved"));
        Files.createFile(list);
        assertThat(findings("cards")).first().asString().contains("warning", "cannot be listed");
    }
}
