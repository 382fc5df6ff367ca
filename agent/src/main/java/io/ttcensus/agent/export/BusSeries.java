package io.ttcensus.agent.export;

import io.ttcensus.agent.source.card.HostCards;
import io.ttcensus.agent.source.card.PciCard;
import io.ttcensus.agent.source.card.PcieErrors;
import io.ttcensus.agent.source.card.PcieHealth;
import io.ttcensus.agent.source.card.PcieLink;

/** The series that need no driver: every card on the PCI bus, by its address, and the host's huge pages. */
final class BusSeries {
    private BusSeries() {}

    static void add(HostCards.Bus bus, SeriesWriter out) {
        for (HostCards.OnBus each : bus.cards()) {
            SeriesWriter addressed = out.with("pci_address", each.card().address());
            add(each.card(), addressed);
            add(each.health(), addressed);
        }
        bus.hugePages().ifPresent(pages -> {
            out.gauge("huge_pages", (double) pages.total(), "The host's pages of 1 GiB.");
            out.gauge("huge_pages_free", (double) pages.free(), "The host's pages of 1 GiB that are not in use.");
        });
    }

    private static void add(PciCard card, SeriesWriter out) {
        out.with("architecture", card.architecture())
                .with("driver", card.driver())
                .gauge("pci_card_info", 1, "A Tenstorrent PCI function, and its kernel driver if it has one.");
        card.numaNode().ifPresent(node -> out.gauge("pci_card_numa_node", (double) node, "The card's NUMA node."));
        if (!card.iommuMode().isEmpty()) {
            out.with("mode", card.iommuMode())
                    .gauge("pci_card_iommu_info", 1, "The type of the card's IOMMU group, or none.");
        }
    }

    private static void add(PcieHealth health, SeriesWriter out) {
        health.answers()
                .ifPresent(answers -> out.gauge("pci_card_up", answers ? 1 : 0, "1 if the card answers on the bus."));
        add("pci_card_link_", health.current(), "now", out);
        add("pci_card_link_max_", health.greatest(), "at the card's maximum", out);
        add("pci_card_link_expected_", health.expected(), "that the card should reach in its slot", out);
        add("card_pcie_errors_total", health.errors(), "the card", out);
        add("card_pcie_port_errors_total", health.portErrors(), "the card's upstream port", out);
    }

    private static void add(String prefix, PcieLink link, String which, SeriesWriter out) {
        link.lanes()
                .ifPresent(
                        lanes -> out.gauge(prefix + "lanes", (double) lanes, "The PCIe link's width " + which + "."));
        out.gauge(prefix + "transfers_per_second", link.transfersPerSecond(), "A PCIe lane's speed " + which + ".");
    }

    private static void add(String name, PcieErrors errors, String end, SeriesWriter out) {
        errors.counts()
                .forEach((severity, count) -> out.with("severity", severity.label())
                        .since(Metric.Since.BOOT)
                        .counter(name, count, "PCIe errors that " + end + " has reported."));
    }
}
