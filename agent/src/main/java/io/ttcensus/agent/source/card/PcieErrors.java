package io.ttcensus.agent.source.card;

import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.census.model.text.Labelled;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The errors that one end of a link has reported since the kernel found it. Empty without error reporting (AER). */
public record PcieErrors(Map<Severity, Long> counts) {
    static final PcieErrors UNKNOWN = new PcieErrors(Map.of());

    // The total need not be the sum of the lines above it.
    private static final Pattern TOTAL = Pattern.compile("^TOTAL_ERR_\\w+ (\\d{1,18})$", Pattern.MULTILINE);

    public enum Severity implements Labelled {
        CORRECTABLE,
        NONFATAL,
        FATAL
    }

    static PcieErrors read(Path function) {
        Map<Severity, Long> counts = new EnumMap<>(Severity.class);
        for (Severity severity : Severity.values()) {
            OptionalFiles.text(function.resolve("aer_dev_" + severity.label()))
                    .map(TOTAL::matcher)
                    .filter(Matcher::find)
                    .ifPresent(total -> counts.put(severity, Long.valueOf(total.group(1))));
        }
        return new PcieErrors(counts);
    }

    public long count(Severity severity) {
        return counts.getOrDefault(severity, 0L);
    }
}
