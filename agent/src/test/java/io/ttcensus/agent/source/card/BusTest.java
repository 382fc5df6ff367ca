package io.ttcensus.agent.source.card;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import io.ttcensus.testing.BusTree;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BusTest {
    private static final String CARD = "0000:c1:00.0";

    @TempDir
    Path root;

    private BusTree bus;
    private Path card;
    private Rig rig;

    @BeforeEach
    void layOutACardWithoutADriver() throws IOException {
        bus = new BusTree(root);
        card = bus.addCard(CARD);
        rig = new Rig(bus.tree(), false, Duration.ofSeconds(60));
    }

    @AfterEach
    void closeTheWatcher() {
        rig.close();
    }

    private static Map.Entry<String, Double> series(String name, double value, String... labels) {
        return entry(name + Stream.concat(Stream.of(CARD), Stream.of(labels)).toList(), value);
    }

    @Test
    void aCardWithoutADriverIsListedWholeAndNeverOpened() {
        bus.link(card, "current", 8, "2.5");
        bus.link(card.getParent(), "max", 8, "16.0");
        bus.errors(card, 5_000_000_000L, 2, 1);
        bus.errors(card.getParent(), 7, 0, 0);
        bus.hugePages(4, 3);
        rig.tree.write(card.resolve("numa_node"), 1).write(card.resolve("iommu_group/type"), "DMA-FQ");
        rig.tree.write(root.resolve("sys/bus/pci/devices/0000:00:02.0/vendor"), "0x8086");

        assertThat(rig.poll())
                .isEqualTo(Map.ofEntries(
                        entry("driver_up[]", 0.0),
                        entry("cards[]", 0.0),
                        entry("collector_success[cards]", 1.0),
                        entry("collector_duration_seconds[cards]", 0.0),
                        entry("huge_pages[]", 4.0),
                        entry("huge_pages_free[]", 3.0),
                        series("pci_card_info", 1, "blackhole", ""),
                        series("pci_card_up", 1),
                        series("pci_card_numa_node", 1),
                        series("pci_card_iommu_info", 1, "DMA-FQ"),
                        series("pci_card_link_lanes", 8),
                        series("pci_card_link_max_lanes", 16),
                        series("pci_card_link_expected_lanes", 8),
                        series("pci_card_link_transfers_per_second", 2.5e9),
                        series("pci_card_link_max_transfers_per_second", 32e9),
                        series("pci_card_link_expected_transfers_per_second", 16e9),
                        series("card_pcie_errors_total", 5e9, "correctable"),
                        series("card_pcie_errors_total", 2, "nonfatal"),
                        series("card_pcie_errors_total", 1, "fatal"),
                        series("card_pcie_port_errors_total", 7, "correctable"),
                        series("card_pcie_port_errors_total", 0, "nonfatal"),
                        series("card_pcie_port_errors_total", 0, "fatal")));
        assertThat(rig.opened).isEmpty();
        assertThat(rig.warnings).isEmpty();
    }

    @Test
    void whatIsNotKnownHasNoSeries() throws IOException {
        Files.delete(card.resolve("aer_dev_fatal"));
        rig.tree.write(card.resolve("aer_dev_nonfatal"), "DLP 9").fail(card.resolve("aer_dev_correctable"));
        rig.tree.write(card.resolve("current_link_width"), 0).write(card.resolve("max_link_width"), 255);
        rig.tree.write(card.resolve("current_link_speed"), "Unknown").write(card.resolve("max_link_speed"), "Unknown");
        Files.createDirectory(card.resolve("iommu_group"));

        assertThat(rig.poll().keySet())
                .contains(series("pci_card_up", 1).getKey())
                .noneMatch(name -> name.matches(".*(_link_|numa|iommu|pcie_errors|huge).*"));
    }

    @Test
    void changesShowWithinTenSeconds() throws IOException {
        rig.poll();
        bus.bind(card, "vfio-pci");
        bus.errors(card, 3, 0, 0);
        bus.leaveTheBus(card);

        assertThat(rig.run(10))
                .contains(
                        series("pci_card_info", 1, "blackhole", "vfio-pci"),
                        series("pci_card_iommu_info", 1, "none"),
                        series("card_pcie_errors_total", 3, "correctable"),
                        series("pci_card_up", 0))
                .doesNotContainKey(series("pci_card_link_lanes", 0).getKey());

        Files.delete(root.resolve("sys/bus/pci/devices/" + CARD));
        assertThat(rig.run(10).keySet()).noneMatch(name -> name.contains(CARD));
        assertThat(rig.run(30)).containsEntry("collector_success[cards]", 1.0);
    }

    @Test
    void aDriverThatLoadsLaterIsSeenAtTheNextPoll() {
        rig.poll();
        rig.tree.become("healthy");

        assertThat(rig.poll())
                .containsEntry("card_power_watts[0]", 41.0)
                .containsKeys(
                        "card_node_info[0, 1e52:b140, 1e52:0040, 2]",
                        "pci_card_info[" + Rig.WORMHOLE + ", wormhole, tenstorrent]");
        assertThat(rig.watcher.withoutTtKmd()).containsExactly(CARD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0x0035", "0x0047"})
    void aGalaxysChipIsExpectedToHaveOnlyWhatAllOfThemHave(String subsystem) {
        rig.tree.write(card.resolve("subsystem_device"), subsystem);

        assertThat(rig.poll())
                .contains(
                        series("pci_card_link_max_lanes", 16),
                        series("pci_card_link_expected_lanes", 1),
                        series("pci_card_link_expected_transfers_per_second", 16e9));
    }

    @Test
    void aSuspendedCardIsNotAskedForItsLink() {
        bus.leaveTheBus(card);
        rig.tree.write(card.resolve("power/runtime_status"), "suspended");

        assertThat(rig.poll().keySet())
                .contains(series("card_pcie_errors_total", 0, "fatal").getKey())
                .noneMatch(name -> name.matches("pci_card_(up|link).*"));
    }

    @Test
    void aBusThatCannotBeListedFailsTheCollectorAndTheBoundCardsAreStillRead() throws IOException {
        rig.tree.become("healthy");
        Path list = root.resolve("sys/bus/pci/devices");
        rig.remove(list);
        Files.createFile(list);

        assertThat(rig.run(3)).contains(entry("collector_success[cards]", 0.0), entry("card_up[0]", 1.0));
        assertThat(rig.warnings).singleElement().asString().contains(list.toString());
    }

    @Test
    void aBlockedLinkGoesStaleAloneAndItsCardStaysListed() throws IOException {
        bus.addCard("0000:c2:00.0");
        Path width = card.resolve("current_link_width");
        Path pipe = root.resolve("pipe");
        Command.of("mkfifo", pipe).run().succeeded();
        try (Rig hurried = new Rig(bus.tree(), false, Duration.ofMillis(100))) {
            await().untilAsserted(() -> assertThat(hurried.run(1)).contains(series("pci_card_up", 1)));
            Files.delete(width);
            Files.createSymbolicLink(width, pipe);

            await().untilAsserted(() -> assertThat(hurried.run(10))
                    .contains(series("pci_card_info", 1, "blackhole", ""), entry("collector_success[cards]", 0.0))
                    .containsKey("pci_card_up[0000:c2:00.0]")
                    .doesNotContainKey(series("pci_card_up", 1).getKey()));
            assertThat(hurried.warnings).anyMatch(line -> line.contains(CARD));

            rig.tree.write(width, 4);
            Files.writeString(pipe, "16\n");
            await().untilAsserted(() -> assertThat(hurried.run(10))
                    .contains(series("pci_card_link_lanes", 4), entry("collector_success[cards]", 1.0)));
        }
    }
}
