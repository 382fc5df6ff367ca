package io.ttcensus.census.compare;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The lowest name limit among workloads that are compared, where it has cut a name that another has more of. Without
 * it such a row would seem to be removed and added, and its time would not be compared.
 */
public record SharedNameLimit(int bytes) {
    /** Reports of profiles that were saved under this earlier default do not state their limit. */
    private static final int UNSTATED_BYTES = 63;

    public static Optional<SharedNameLimit> of(List<Workload> workloads) {
        List<Set<String>> names =
                workloads.stream().map(SharedNameLimit::namesOf).toList();
        return workloads.stream()
                .filter(workload -> hasCutAny(workload, names))
                .map(SharedNameLimit::limitOf)
                .min(Integer::compare)
                .map(SharedNameLimit::new);
    }

    /** The workload's rows and variants as they would have been recorded under this limit. */
    public Workload applyTo(Workload workload) {
        return workload.withKeys(
                key -> new Key(Names.cut(key.family(), bytes), Names.cut(key.function(), bytes), key.tiles()));
    }

    private static boolean hasCutAny(Workload workload, List<Set<String>> namesOfAll) {
        int limit = limitOf(workload);
        Set<String> own = namesOf(workload);
        return own.stream().allMatch(name -> Names.bytes(name) <= limit)
                && namesOfAll.stream()
                        .flatMap(Set::stream)
                        .anyMatch(name -> Names.bytes(name) > limit && own.contains(Names.cut(name, limit)));
    }

    private static int limitOf(Workload workload) {
        Settings settings = workload.settings();
        return settings.equals(Settings.NONE)
                ? UNSTATED_BYTES
                : settings.namesCutAtBytes().orElse(settings.nameBytes());
    }

    private static Set<String> namesOf(Workload workload) {
        return workload.tallies().keySet().stream()
                .flatMap(deviceKey -> deviceKey.key().names())
                .collect(Collectors.toSet());
    }
}
