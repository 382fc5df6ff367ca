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
 * Makes room under a name that still has a process, whose counters may end and must not fall. The rows that no process
 * uses become one for each family, so every sum by family, chip or workload stays as it was.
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
