package io.ttcensus.bindings.segment;

import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Tallies;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What earlier reads of a segment have decoded, so that a read pays only for what has changed. */
final class DecodeCache {
    final Records<String> texts = new Records<>();
    final Records<DeviceKey> keys = new Records<>();
    final Records<String> specs = new Records<>();
    final Records<Tally> cleanTallies = new Records<>();

    /** By clean counter block. Its spec is empty unless a variant has claimed it. */
    final Records<Variant> described = new Records<>();

    /** By workload. */
    final Map<Integer, Tallies.Keys<DeviceKey>> deviceKeys = new HashMap<>();

    final Map<Integer, Tallies.Keys<Variant>> variantKeys = new HashMap<>();
    final Set<String> familiesSeen = new HashSet<>();
    int specCount;

    /** The records before this offset have been decoded once. */
    int bytes;
}
