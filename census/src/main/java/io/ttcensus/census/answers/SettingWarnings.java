package io.ttcensus.census.answers;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.text.NameList;
import io.ttcensus.census.model.text.Names;
import io.ttcensus.census.model.text.Units;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Warnings about settings that did not do what was probably meant: the batch depth, the name lists and the name limit. */
public final class SettingWarnings {
    private static final int QUOTED_BYTES = 40;

    private SettingWarnings() {}

    /** Workloads of one process share its settings, so each warning is given once. */
    public static List<String> of(Census census) {
        return census.workloads().stream()
                .flatMap(workload -> of(workload).stream())
                .distinct()
                .toList();
    }

    public static List<String> of(Workload workload) {
        Settings settings = workload.settings();
        return Stream.of(
                        ofDepth(workload),
                        ofList("PN_TT_ONCARD_BATCH_FAMILY", "batched", settings.batchFamilies(), settings),
                        ofList("TTCENSUS_FAMILY", "recorded", settings.recordedFamilies(), settings),
                        cutNames(workload).stream())
                .flatMap(warnings -> warnings)
                .toList();
    }

    /** Present if the name limit has cut a name, which may have merged rows. */
    public static Optional<String> cutNames(Workload workload) {
        if (workload.settings().namesCutAtBytes().isEmpty()) {
            return Optional.empty();
        }
        int limit = workload.settings().namesCutAtBytes().getAsInt();
        String example = workload.tallies().keySet().stream()
                .flatMap(deviceKey -> deviceKey.key().names())
                .filter(name -> Names.bytes(name) <= limit && Names.bytes(name) > limit - Limits.MIN_NAME_BYTES)
                .max(Comparator.comparingInt(Names::bytes))
                .map(name -> ", such as \"" + Names.cut(name, QUOTED_BYTES) + "…\"")
                .orElse("");
        return Optional.of(
                "Long names in %s were cut to %s%s. Names that are equal up to there share a row: raise TTCENSUS_NAME_BYTES, or --name-bytes for a profile, up to %d."
                        .formatted(workload.name(), Units.count(limit, "byte"), example, Limits.MAX_NAME_BYTES));
    }

    /** Judged by the batches that were recorded, since a runtime may read the variable by its own rule. */
    private static Stream<String> ofDepth(Workload workload) {
        Settings settings = workload.settings();
        if (settings.batchDepth() == 1 && settings.invalidBatchDepth().isEmpty()) {
            return Stream.empty();
        }
        SortedSet<Long> depths = workload.batchDepths();
        String outcome = depths.isEmpty()
                ? "Nothing in " + workload.name() + " was batched."
                : "The batches in " + workload.name() + " had a depth of "
                        + depths.stream().map(String::valueOf).collect(Collectors.joining(" or ")) + ".";
        Stream.Builder<String> warnings = Stream.builder();
        if (settings.invalidBatchDepth().isPresent()) {
            warnings.add("PN_TT_ONCARD_BATCH is \"%s\", which is not a whole number from 1 to %d. %s"
                    .formatted(settings.invalidBatchDepth().get(), Settings.MAX_BATCH_DEPTH, outcome));
        } else if (!depths.contains((long) settings.batchDepth()) && decodesAListedFamily(workload)) {
            warnings.add(
                    "PN_TT_ONCARD_BATCH is %d, which the runtime did not apply: its queue may hold fewer, or it does not batch these families. %s"
                            .formatted(settings.batchDepth(), outcome));
        }
        if (settings.batchFamilies().takesAll() && !depths.isEmpty()) {
            warnings.add(
                    "PN_TT_ONCARD_BATCH_FAMILY is unset or empty, so every family may be batched. That changes the results of any that is not idempotent: list those that are.");
        }
        return warnings.build();
    }

    private static boolean decodesAListedFamily(Workload workload) {
        Settings settings = workload.settings();
        return workload.id().role() == WorkloadId.Role.DECODE
                && workload.tallies().keySet().stream()
                        .map(deviceKey -> deviceKey.key().family())
                        .distinct()
                        .anyMatch(family -> settings.batchFamilies().takes(family, settings.nameBytes()));
    }

    private static Stream<String> ofList(String variable, String effect, NameList list, Settings settings) {
        if (list.takesNone()) {
            return Stream.of("%s is \"%s\", which names no family, so nothing is %s."
                    .formatted(variable, String.join(",", list.elements()), effect));
        }
        return list.unmatched(settings.familiesSeen(), settings.nameBytes()).stream()
                .map(name -> "\"" + name.name() + "\" in " + variable + " matches no family: " + name.cause() + ".");
    }
}
