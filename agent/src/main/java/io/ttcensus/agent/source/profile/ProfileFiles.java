package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.TextFile;
import io.ttcensus.census.model.Hardware;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The files of one run: a single file, or one for each host.
 *
 * @param path that file, or the folder that holds the hosts' {@code rank} folders
 */
public record ProfileFiles(Path path, List<Host> hosts) {
    /** {@code rank} is 0 for a run on one host. */
    public record Host(int rank, Path file) {}

    static ProfileFiles of(Path file) {
        return new ProfileFiles(file, List.of(new Host(0, file)));
    }

    public List<Path> files() {
        return hosts.stream().map(Host::file).toList();
    }

    public Path first() {
        return hosts.getFirst().file;
    }

    /** A pipe can be read only once. */
    public boolean canBeReadAgain() {
        return Files.isRegularFile(first());
    }

    ProfileReader.Findings read(ProfileOptions options, Consumer<Line> out) throws IOException {
        try (TextFile text = TextFile.open(first(), _ -> {})) {
            return read(text, options, out);
        }
    }

    /** {@code first} is the first file, already open. Each host's chips are numbered after those of the hosts before it. */
    ProfileReader.Findings read(TextFile first, ProfileOptions options, Consumer<Line> out) throws IOException {
        if (hosts.size() == 1) {
            return ProfileReader.read(first, options, out);
        }
        List<String> warnings = new ArrayList<>();
        List<String> numbering = new ArrayList<>();
        Set<Hardware> kinds = new LinkedHashSet<>();
        long firstChip = 0;
        for (Host host : hosts) {
            long offset = firstChip;
            LongSummaryStatistics chips = new LongSummaryStatistics();
            try (TextFile text = TextFile.open(host.file, _ -> {})) {
                ProfileReader.Findings findings = ProfileReader.read(text, options, line -> {
                    if (line instanceof Op op) {
                        chips.accept(op.deviceKey().device());
                        out.accept(op.withChipRaisedBy(offset));
                    } else {
                        out.accept(line);
                    }
                });
                kinds.add(findings.hardware());
                findings.warnings().forEach(warning -> warnings.add("rank " + host.rank + ": " + warning));
            }
            firstChip += chips.getMax() + 1;
            numbering.add("rank %s's chip 0 is chip %s".formatted(host.rank, offset));
        }
        warnings.add("its %s hosts are read as one run, whose step is its slowest host's: %s"
                .formatted(hosts.size(), String.join(", ", numbering.subList(1, numbering.size()))));
        if (hosts.getLast().rank >= hosts.size()) {
            warnings.add("it has only %s of the ranks from 0 to %s, so the slowest host may be missing"
                    .formatted(hosts.size(), hosts.getLast().rank));
        }
        boolean alike = kinds.stream().map(Hardware::board).distinct().count() == 1;
        return new ProfileReader.Findings(
                alike
                        ? Collections.max(
                                kinds,
                                Comparator.comparingInt(kind -> kind.cores().orElse(0)))
                        : Hardware.UNKNOWN,
                warnings);
    }
}
