package io.ttcensus.census.model;

import io.ttcensus.census.model.text.NameList;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a process's environment asked of the probe, and every family that the process met, whether recorded or not.
 *
 * @param facts what it stated about this workload
 * @param started when the process first used the probe
 */
public record Settings(
        Instant started,
        int batchDepth,
        NameList batchFamilies,
        NameList recordedFamilies,
        int nameBytes,
        Set<String> familiesSeen,
        Facts facts) {
    public static final Settings NONE = new Settings(
            Instant.EPOCH, 1, NameList.ALL, NameList.ALL, Limits.DEFAULT.nameBytes(), Set.of(), Facts.NONE);

    public Settings {
        familiesSeen = Set.copyOf(familiesSeen);
    }

    public Settings with(Facts other) {
        return new Settings(started, batchDepth, batchFamilies, recordedFamilies, nameBytes, familiesSeen, other);
    }

    /** The later process's settings, so that a typo that has been fixed stops being reported. */
    public Settings plus(Settings other) {
        Settings later = other.started.isBefore(started) ? this : other;
        Set<String> seen = new HashSet<>(familiesSeen);
        seen.addAll(other.familiesSeen);
        return new Settings(
                later.started,
                later.batchDepth,
                later.batchFamilies,
                later.recordedFamilies,
                later.nameBytes,
                seen,
                later.facts.equals(Facts.NONE) ? facts.overriddenBy(other.facts) : later.facts);
    }

    public List<NameList.Unmatched> unmatchedBatchFamilies() {
        return batchFamilies.unmatched(familiesSeen, nameBytes);
    }

    public List<NameList.Unmatched> unmatchedRecordedFamilies() {
        return recordedFamilies.unmatched(familiesSeen, nameBytes);
    }
}
