package io.ttcensus.agent.source.ledger;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides which running segments are read when the heap cannot hold them all. */
final class HeapShares {
    private HeapShares() {}

    /** {@code isCounted} says that it has been served before. */
    record Claim(String name, long user, long bytes, boolean isCounted) {}

    /**
     * Each user first gets what fits an equal share, and then anyone what is left. Either way, those that have been served
     * come before new ones, and then the smallest.
     */
    static Set<String> admitted(List<Claim> claims, long mostBytes) {
        List<Claim> inOrder = claims.stream()
                .sorted(Comparator.comparing((Claim claim) -> !claim.isCounted).thenComparingLong(Claim::bytes))
                .toList();
        long share = mostBytes
                / Math.max(1, claims.stream().map(Claim::user).distinct().count());
        Set<String> admitted = new HashSet<>();
        Map<Long, Long> taken = new HashMap<>();
        long leftBytes = mostBytes;
        for (long mostForOne : List.of(share, mostBytes)) {
            for (Claim claim : inOrder) {
                if (claim.bytes <= Math.min(leftBytes, mostForOne - taken.getOrDefault(claim.user, 0L))
                        && admitted.add(claim.name)) {
                    taken.merge(claim.user, claim.bytes, Long::sum);
                    leftBytes -= claim.bytes;
                }
            }
        }
        return admitted;
    }
}
