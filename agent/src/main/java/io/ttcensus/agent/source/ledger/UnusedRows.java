package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Frees memory in a workload that still has a process. Its series may disappear but must not fall, so the rows that no
 * process uses are merged into one for each family. Every sum by family, chip or workload stays the same.
 */
final class UnusedRows {

    private UnusedRows() {}

    static Workload merged(Workload ended, Set<Key> inUse) {
        Map<DeviceKey, Tally> tallies = new LinkedHashMap<>();
        ended.tallies().forEach((deviceKey, tally) -> {
            Key key = inUse.contains(deviceKey.key())
                    ? deviceKey.key()
                    : deviceKey.key().merged();
            tallies.merge(new DeviceKey(key, deviceKey.device(), deviceKey.depth()), tally, Tally::plus);
        });
        Map<Variant, Tally> variants = new LinkedHashMap<>(ended.variants());
        variants.keySet()
                .removeIf(variant -> !inUse.contains(variant.deviceKey().key()));
        return ended.with(tallies, variants, ended.steps());
    }
}
