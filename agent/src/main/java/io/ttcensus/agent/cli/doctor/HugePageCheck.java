package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.source.card.HugePages;
import io.ttcensus.agent.source.card.PciCard;
import io.ttcensus.census.model.text.Units;
import java.util.List;

/** Whether a runtime can give each card memory on the host, for which it needs an IOMMU or huge pages. */
final class HugePageCheck {
    private HugePageCheck() {}

    static Finding examine(HostFiles host, List<PciCard> cards) {
        long cardsInNeed = cards.stream().filter(PciCard::needsHugePages).count();
        HugePages pages = HugePages.read(host.root()).orElse(new HugePages(0, 0));
        String has = "The host has " + Units.count(pages.total(), "huge page") + " of 1 GiB"
                + (pages.total() > 0 ? ", " + pages.free() + " free" : "")
                + (cardsInNeed > 0 ? ", for " + Units.count(cardsInNeed, "card") + " without a translating IOMMU" : "");
        if (pages.total() < cardsInNeed) {
            return Finding.warning(
                    has + ", so a runtime may not start",
                    "reserve at least one for each, with \"hugepagesz=1G hugepages=" + cardsInNeed
                            + "\" on the kernel's command line, or turn the IOMMU on without \"iommu=pt\"");
        }
        return Finding.ok(cardsInNeed > 0 ? has : has + ", and no card is known to need any");
    }
}
