package io.ttcensus.census.model;

import io.ttcensus.census.model.text.NameList;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a process's environment asked of the probe, and every family that the process met, whether recorded or not.
 *
 * @param invalidBatchDepth what was asked for, if it is no valid depth. {@code batchDepth} is then 1.
 * @param namesCutAtBytes the lowest name limit that has cut a name of this workload, in any process
 * @param facts what it stated about this workload
 * @param placement the cards that this workload ran on, in any process
 * @param started when the process first used the probe
 * @param build the program's own name for its version
 * @param endedHang the latest, in any process
 */
public record Settings(
        Instant started,
        Optional<String> build,
        int batchDepth,
        Optional<String> invalidBatchDepth,
        NameList batchFamilies,
        NameList recordedFamilies,
        int nameBytes,
        OptionalInt namesCutAtBytes,
        Set<String> familiesSeen,
        Facts facts,
        Placement placement,
        Optional<EndedHang> endedHang) {
    public static final int MAX_BATCH_DEPTH = 64;

    public static final Settings NONE = new Settings(
            Instant.EPOCH,
            Optional.empty(),
            1,
            Optional.empty(),
            NameList.ALL,
            NameList.ALL,
            Limits.DEFAULT.nameBytes(),
            OptionalInt.empty(),
            Set.of(),
            Facts.NONE,
            Placement.UNKNOWN,
            Optional.empty());

    public Settings {
        familiesSeen = Set.copyOf(familiesSeen);
    }

    public Settings with(Facts otherFacts, Placement otherPlacement) {
        return new Settings(
                started,
                build,
                batchDepth,
                invalidBatchDepth,
                batchFamilies,
                recordedFamilies,
                nameBytes,
                namesCutAtBytes,
                familiesSeen,
                otherFacts,
                otherPlacement,
                endedHang);
    }

    public Settings with(Optional<EndedHang> hang) {
        return new Settings(
                started,
                build,
                batchDepth,
                invalidBatchDepth,
                batchFamilies,
                recordedFamilies,
                nameBytes,
                namesCutAtBytes,
                familiesSeen,
                facts,
                placement,
                hang);
    }

    /** With this name limit, and whether it has cut a name. */
    public Settings withNames(int limitBytes, boolean hasCut) {
        OptionalInt cutAt = hasCut ? OptionalInt.of(limitBytes) : OptionalInt.empty();
        return new Settings(
                started,
                build,
                batchDepth,
                invalidBatchDepth,
                batchFamilies,
                recordedFamilies,
                limitBytes,
                cutAt,
                familiesSeen,
                facts,
                placement,
                endedHang);
    }

    /** The later process's settings, so that a typo that has been fixed stops being reported. */
    public Settings plus(Settings other) {
        boolean isEarlier = other.started.isBefore(started);
        Settings later = isEarlier ? this : other;
        Set<String> seen = new HashSet<>(familiesSeen);
        seen.addAll(other.familiesSeen);
        return new Settings(
                later.started,
                later.build,
                later.batchDepth,
                later.invalidBatchDepth,
                later.batchFamilies,
                later.recordedFamilies,
                later.nameBytes,
                IntStream.concat(namesCutAtBytes.stream(), other.namesCutAtBytes.stream())
                        .min(),
                seen,
                later.facts.equals(Facts.NONE) ? facts.overriddenBy(other.facts) : later.facts,
                isEarlier ? other.placement.plus(placement) : placement.plus(other.placement),
                Stream.concat(endedHang.stream(), other.endedHang.stream()).max(Comparator.comparing(EndedHang::at)));
    }

    public List<NameList.Unmatched> unmatchedBatchFamilies() {
        return batchFamilies.unmatched(familiesSeen, nameBytes);
    }

    public List<NameList.Unmatched> unmatchedRecordedFamilies() {
        return recordedFamilies.unmatched(familiesSeen, nameBytes);
    }
}
