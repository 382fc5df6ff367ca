package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.source.card.PcieErrors;
import io.ttcensus.agent.source.card.PcieHealth;
import io.ttcensus.agent.source.card.PcieLink;
import io.ttcensus.census.model.text.Units;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What the PCIe alerts look for, as far as one reading can tell. */
final class PcieCheck {
    /** A healthy link corrects an error now and then, as at a reset. */
    private static final long MAX_CORRECTED = 100;

    private PcieCheck() {}

    static List<Finding> warnings(String card, PcieHealth health) {
        List<Finding> warnings = new ArrayList<>();
        PcieLink current = health.current();
        PcieLink expected = health.expected();
        if (current.isNarrowerThan(expected)) {
            warnings.add(Finding.warning(
                    card + " uses " + current.lanes().orElseThrow() + " of its "
                            + expected.lanes().orElseThrow() + " PCIe lanes, which slows transfers",
                    "unless the slot has only that many lanes, reseat it or move it to a wider slot"));
        }
        if (current.isSlowerThan(expected)) {
            warnings.add(
                    Finding.warning(
                            card + " has a PCIe link at " + speed(current) + " that should reach " + speed(expected),
                            "look for a limit on the slot's speed in the BIOS; if there is none, reset the card, then reseat it"));
        }
        addErrors(card, health.errors(), warnings);
        addErrors(card + " is on a port that", health.portErrors(), warnings);
        return warnings;
    }

    private static void addErrors(String subject, PcieErrors errors, List<Finding> warnings) {
        boolean healthy = errors.count(PcieErrors.Severity.CORRECTABLE) <= MAX_CORRECTED
                && errors.count(PcieErrors.Severity.NONFATAL) == 0
                && errors.count(PcieErrors.Severity.FATAL) == 0;
        String counts = errors.counts().entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> Units.count(count.getValue(), count.getKey().label() + " PCIe error"))
                .collect(Collectors.joining(" and "));
        if (!healthy) {
            warnings.add(Finding.warning(
                    subject + " has reported " + counts,
                    "run this again under load; if a count has risen, see the kernel log's AER lines,"
                            + " and reseat the card and its cables"));
        }
    }

    /** Phrases that describe a link that has no warning. */
    static List<String> facts(PcieHealth health) {
        List<String> facts = new ArrayList<>();
        PcieLink current = health.current();
        if (current.lanes().isPresent() && current.transfersPerSecond().isPresent()) {
            boolean limited = current.isNarrowerThan(health.greatest()) || current.isSlowerThan(health.greatest());
            facts.add("PCIe x" + current.lanes().getAsLong() + " at " + speed(current)
                    + (limited ? ", which its slot limits" : ""));
        }
        long corrected = health.errors().count(PcieErrors.Severity.CORRECTABLE)
                + health.portErrors().count(PcieErrors.Severity.CORRECTABLE);
        if (corrected > 0) {
            facts.add(Units.count(corrected, "correctable PCIe error"));
        }
        return facts;
    }

    private static String speed(PcieLink link) {
        return BigDecimal.valueOf(link.transfersPerSecond().orElseThrow() / 1e9)
                        .stripTrailingZeros()
                        .toPlainString() + " GT/s";
    }
}
