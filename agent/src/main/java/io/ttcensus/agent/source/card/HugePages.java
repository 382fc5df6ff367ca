package io.ttcensus.agent.source.card;

import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;

/** The host's pages of 1 GiB. The runtimes need either these or an IOMMU. */
public record HugePages(long total, long free) {
    /** Nothing where the kernel or the processor has no such pages. */
    public static Optional<HugePages> read(Path root) {
        Path folder = root.resolve("sys/kernel/mm/hugepages/hugepages-1048576kB");
        OptionalLong total = Attribute.number(folder.resolve("nr_hugepages"));
        OptionalLong free = Attribute.number(folder.resolve("free_hugepages"));
        return total.isPresent() && free.isPresent()
                ? Optional.of(new HugePages(total.getAsLong(), free.getAsLong()))
                : Optional.empty();
    }
}
